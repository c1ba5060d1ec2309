// @ts-check
// The chosen timer by rank and thread: bars over a heat map, and a sentence on the straggler.
"use strict";

const MOST_DRAWN_COLUMNS = 128;
const MOST_LABELLED_COLUMNS = 10;
const MOST_LABELLED_ROWS = 16;
const MOST_HIGH_ROWS = 9;
const ROW_LABEL_WIDTH = 64;
const NUMBER_WIDTH = 32;
/** Up to this ratio to the mean, differences are not pointed out. */
const EVEN = 1.05;
const BASE_64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/**
 * The seconds in each cell, by row and column; NaN where nothing ran.
 * @param {HeatMap} map
 */
function decodeCells({ cells, digits, ranks, ranksPerColumn, low, high }) {
  const columns = Math.ceil(ranks / ranksPerColumn);
  const step = (high.value - low.value) / (64 ** digits - 1);
  return Array.from({ length: cells.length / digits / columns }, (_, row) =>
    Array.from({ length: columns }, (_, column) => {
      const start = (row * columns + column) * digits;
      if (cells[start] === ".") return NaN;
      const text = [...cells.slice(start, start + digits)];
      return low.value + step * text.reduce((sum, digit) => 64 * sum + BASE_64.indexOf(digit), 0);
    }),
  );
}

/** @param {number[]} values */
function largest(values) {
  return values.reduce((most, value) => (value > most || !known(most) ? value : most), NaN);
}

/** @type {(noun: string, first: number, last: number) => string} */
const spanOf = (noun, first, last) =>
  last > first ? `${noun}s ${first}–${last}` : `${noun} ${first}`;

/**
 * @param {Extreme} extreme
 * @param {HeatMap} map
 */
function whoIs({ rank, thread, host }, map) {
  const machine = host && run.ranks > 1 ? ` (on ${host})` : "";
  if (map.threads === 1) return `Rank ${rank}${machine}`;
  return run.ranks > 1 ? `Rank ${rank}, thread ${thread}${machine}` : `Thread ${thread}`;
}

/**
 * It says only what the map shows.
 * @param {Timer} timer
 * @param {HeatMap} map
 * @returns {Content[]}
 */
function describeMap(timer, map) {
  const { high, low, mean } = map;
  const what = map === timer.usefulMap ? "useful time" : "time";
  const least = `${whoIs(low, map)} has the least, ${duration(low.value)}.`;
  if (high.value > EVEN * mean) {
    const role = timer.waiting && map === timer.timeMap ? "waits longest" : `has the most ${what}`;
    return [el("strong", {}, `${whoIs(high, map)} ${role}`), `: ${duration(high.value)}. ${least}`];
  }
  if (EVEN * low.value < mean) return [`None has far more ${what} than the mean. ${least}`];
  return [`The ${what} is even: from ${duration(low.value)} to ${duration(high.value)}.`];
}

/** One map, drawn from column `from` on with `group` of its columns to a cell. */
class HeatGrid {
  /** @param {HeatMap} map */
  constructor(map) {
    this.map = map;
    this.values = decodeCells(map);
    this.from = 0;
    this.group = 1;
    /** @type {number[][]} */
    this.drawn = [];
    this.cursor = { row: 0, column: 0 };
    // Differences under a quarter of the mean stay pale, so that noise does not look like trouble.
    this.reach = Math.max(map.high.value - map.mean, map.mean - map.low.value, map.mean / 4);
    this.bars = el("div.heat-bars", { "aria-hidden": true });
    this.cells = el("div.heat-cells", {
      tabindex: 0,
      role: "application",
      "aria-label": "Heat map; the arrow keys move between its cells",
    });
    this.axis = el("div.heat-axis", { "aria-hidden": true });
    this.readout = el("p.readout", { "aria-live": "polite" });
    this.back = linkButton("Show all ranks", () => this.zoomOut());
    this.listen();
    this.zoomOut();
  }

  get element() {
    const { mean, threadsPerRow, threads } = this.map;
    const rows = this.values.length;
    const labelled =
      rows <= MOST_LABELLED_ROWS
        ? [...this.values.keys()].map((row) => row * threadsPerRow)
        : [0, threads - 1];
    const labels = labelled.map((thread) => el("span", {}, `thread ${thread}`));
    const ends = [Math.max(0, mean - this.reach), mean + this.reach].map(duration);
    return el(
      "div.heat",
      { style: `--rows: ${rows}` },
      this.bars,
      el(
        `div.heat-threads${rows > MOST_LABELLED_ROWS ? ".ends" : ""}`,
        { "aria-hidden": true },
        labels,
      ),
      this.cells,
      el("span.heat-corner", {}, "rank"),
      this.axis,
      el(
        "div.heat-foot",
        {},
        this.readout,
        this.back,
        el(
          "span.legend",
          {},
          ends[0],
          el("span.ramp.diverging", { style: `--start: ${Math.min(1, mean / this.reach || 0)}` }),
          ends[1],
        ),
      ),
    );
  }

  listen() {
    /** @type {(rows: number, columns: number) => () => void} */
    const move = (rows, columns) => () =>
      this.point(this.cursor.row + rows, this.cursor.column + columns);
    onKeys(this.cells, {
      ArrowUp: move(-1, 0),
      ArrowDown: move(1, 0),
      ArrowLeft: move(0, -1),
      ArrowRight: move(0, 1),
      Home: move(0, -Infinity),
      End: move(0, Infinity),
      Enter: () => this.zoomIn(),
      Escape: () => this.zoomOut(),
    });
    /** @param {MouseEvent} event */
    const follow = (event) => {
      const { left, top, width, height } = this.cells.getBoundingClientRect();
      const row = ((event.clientY - top) / height) * this.drawn.length;
      this.point(
        Math.floor(row),
        Math.floor(((event.clientX - left) / width) * this.drawn[0].length),
      );
    };
    this.cells.addEventListener("mousemove", follow);
    this.cells.addEventListener("click", (event) => {
      follow(event);
      this.zoomIn();
    });
  }

  zoomOut() {
    this.from = 0;
    this.group = Math.ceil(this.values[0].length / MOST_DRAWN_COLUMNS);
    this.draw();
    const { row, column } = this.cellOf(this.map.high);
    this.point(row, column);
  }

  zoomIn() {
    if (this.group === 1) return;
    const start = this.cursor.column * this.group;
    const within = this.values[this.cursor.row].slice(start, start + this.group);
    const target = start + Math.max(0, within.indexOf(largest(within)));
    this.from = clamp(
      target - MOST_DRAWN_COLUMNS / 2,
      0,
      this.values[0].length - MOST_DRAWN_COLUMNS,
    );
    this.group = 1;
    this.draw();
    this.point(this.cursor.row, target - this.from);
  }

  /** @param {Extreme} extreme */
  cellOf({ rank, thread }) {
    const column = Math.floor((rank - this.map.firstRank) / this.map.ranksPerColumn);
    return {
      row: Math.floor(thread / this.map.threadsPerRow),
      column: Math.floor((column - this.from) / this.group),
    };
  }

  /** @param {number} column */
  ranksOf(column) {
    const { firstRank, ranks, ranksPerColumn } = this.map;
    const first = (this.from + column * this.group) * ranksPerColumn;
    return [
      firstRank + first,
      firstRank + Math.min(first + this.group * ranksPerColumn, ranks) - 1,
    ];
  }

  draw() {
    const total = this.values[0].length;
    const columns = Math.min(Math.ceil(total / this.group), MOST_DRAWN_COLUMNS);
    this.drawn = this.values.map((row) =>
      Array.from({ length: columns }, (_, column) => {
        const start = this.from + column * this.group;
        return largest(row.slice(start, start + this.group));
      }),
    );
    // In a narrow cell the unit goes under the number, if the rows are high enough for that.
    const room = (byId("heat").clientWidth - ROW_LABEL_WIDTH) / columns;
    const labelled =
      columns <= MOST_LABELLED_COLUMNS &&
      this.drawn.length <= MOST_LABELLED_ROWS &&
      room >= (this.drawn.length <= MOST_HIGH_ROWS ? NUMBER_WIDTH : 2 * NUMBER_WIDTH);
    fill(
      this.cells,
      this.drawn
        .flat()
        .map((value) => this.patch(value, labelled && duration(value).replace("\u00a0", " "))),
    );
    for (const part of [this.bars, this.cells, this.axis]) {
      part.style.setProperty("--columns", String(columns));
      part.classList.toggle("spaced", columns <= 32);
    }
    this.cells.classList.toggle("zoomable", this.group > 1);
    this.back.hidden = columns * this.group >= total;
    this.drawBars();
    const every = Math.ceil(columns / (labelled ? columns : 8));
    const ticks = [...this.drawn[0].keys()].filter((column) => column % every === 0);
    fill(
      this.axis,
      ticks.map((column) =>
        el("span", { style: `grid-column: ${column + 1}` }, String(this.ranksOf(column)[0])),
      ),
    );
  }

  /**
   * @param {number} value
   * @param {Content} content
   */
  patch(value, content) {
    if (!known(value)) return el("span.absent");
    const offset = (value - this.map.mean) / this.reach || 0;
    const style = `--heat: ${Math.abs(offset).toFixed(2)}; --filled: ${(100 * value) / this.map.high.value || 0}%`;
    return el(offset > 0 ? "span.more" : "span.less", { style }, content);
  }

  drawBars() {
    const { high, mean } = this.map;
    const slowest = high.value > EVEN * mean ? this.cellOf(high).column : -1;
    const columns = this.drawn[0].length;
    const bars = this.drawn[0].map((_, column) => {
      const side = column < columns / 2 ? "from-left" : "from-right";
      const name = run.ranks > 1 ? `rank ${high.rank}` : `thread ${high.thread}`;
      const flag = column === slowest && el(`b.flag.${side}`, {}, name);
      return this.patch(largest(this.drawn.map((row) => row[column])), flag);
    });
    const line = el(
      "i.mean",
      { style: `bottom: ${(100 * mean) / high.value || 0}%` },
      el("small", {}, "mean"),
    );
    fill(this.bars, bars, line);
  }

  /**
   * @param {number} toRow
   * @param {number} toColumn
   */
  point(toRow, toColumn) {
    const columns = this.drawn[0].length;
    const row = clamp(toRow, 0, this.drawn.length - 1);
    const column = clamp(toColumn, 0, columns - 1);
    this.cursor = { row, column };
    this.cells.querySelector(".cursor")?.classList.remove("cursor");
    this.cells.children[row * columns + column].classList.add("cursor");
    const { threads, threadsPerRow, digits } = this.map;
    const [first, last] = this.ranksOf(column);
    const thread = row * threadsPerRow;
    const place = [
      spanOf("Rank", first, last),
      first === last && run.hosts[first] ? ` on ${run.hosts[first]}` : "",
      threads > 1
        ? `, ${spanOf("thread", thread, Math.min(thread + threadsPerRow, threads) - 1)}`
        : "",
    ];
    const value = this.drawn[row][column];
    const hedge =
      (last > first || threadsPerRow > 1 ? "up to " : "") + (digits === 1 ? "about " : "");
    const absent = run.narrowed ? "not in this view" : "did not run it";
    fill(this.readout, place, ": ", known(value) ? hedge + duration(value) : absent);
  }
}

function showHeat() {
  const timer = timers[state.timer];
  const layer = /** @type {HTMLSelectElement} */ (byId("layer"));
  layer.hidden = !timer.usefulMap;
  const map = (layer.value === "useful" && timer.usefulMap) || timer.timeMap;
  const why = timers.some((other) => other.timeMap)
    ? "This timer only leads to others."
    : "This profile does not hold each rank's times. For a heat map, report without SCT_PROC_CHOICE=SCT_REDUCE_ALL.";
  fill(byId("straggler"), map ? describeMap(timer, map) : null);
  fill(byId("heat"), map ? new HeatGrid(map).element : el("p.hint", {}, why));
}
