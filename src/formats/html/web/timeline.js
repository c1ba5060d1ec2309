// @ts-check
// A stretch of the run with a lane per rank: rows of timers, and below them a row of MPI calls,
// which the arrows and the critical path run between.
"use strict";

const LANES = { row: 15, gap: 10, lowest: 40, axis: 22, margin: 6, letter: 6.2 };
/** In a narrower window the plot scrolls sideways. */
const NARROWEST_TIMELINE = 800;
/** With more, the three digits of their labels could not tell neighbours apart. */
const MOST_TIME_TICKS = 100;

class TimelinePlot {
  /** @param {Timeline} timeline */
  constructor(timeline) {
    this.timeline = timeline;
    const { begin, seconds, lanes } = timeline;
    const deepest = largest(lanes.flatMap(({ bars }) => bars.map(({ depth = -1 }) => depth)));
    // Timers that lie deeper are drawn over their callers, so that many lanes still fit together.
    this.timerRows = Math.min(deepest + 1, lanes.length > 8 ? 3 : 6);
    this.laneHeight = Math.max((this.timerRows + 1) * LANES.row + LANES.gap, LANES.lowest);
    this.width = 0;
    const some = lanes.length < run.ranks ? `${lanes.length} of ${counted(run.ranks, "rank")}` : "";
    const where = `${duration(seconds)} of the run, from ${duration(begin)} after MPI_Init.`;
    fill(byId("stretch"), where, some && ` It shows ${some}, and the path keeps to these.`);
    const names = lanes.map(({ rank, critical }) =>
      el("li", {}, `rank ${rank}`, critical > 0 && el("b", {}, ` ${duration(critical)}`)),
    );
    fill(byId("lane-names"), names);
    byId("lane-names").style.cssText = `--lane: ${this.laneHeight}px; --axis: ${LANES.axis}px`;
    byId("timeline").hidden = false;
    byId("magnify").addEventListener("change", () => this.draw());
    onNewWidth(() => this.draw());
    // A finger gets no tooltip, so the same words stand below the plot.
    onPointer(byId("lanes"), ({ target }) => {
      const title = /** @type {Element} */ (target).querySelector(":scope > title");
      if (title) fill(byId("pointed-call"), title.textContent);
    });
    this.draw();
  }

  /** @param {number} seconds */
  x(seconds) {
    return ((this.width - LANES.margin) * seconds) / (this.timeline.seconds || 1);
  }

  /** @type {(lane: number, row: number) => number} */
  y(lane, row) {
    return LANES.axis + lane * this.laneHeight + row * LANES.row;
  }

  /** @param {Moment[]} moments */
  points(moments) {
    return moments.map(([lane, at]) => [this.x(at), this.y(lane, this.timerRows + 0.5)]).join(" ");
  }

  /** @type {(bar: Bar, lane: number) => Content[]} */
  bar({ timer, operation, depth = 0, at, seconds }, lane) {
    const row = operation ? this.timerRows : Math.min(depth, this.timerRows - 1);
    const [x, y, width] = [this.x(at), this.y(lane, row), Math.max(this.x(seconds) - 0.5, 0.75)];
    const what = operation ? `${operation} in ${timer}` : timer;
    const title = `Rank ${this.timeline.lanes[lane].rank}, ${what}: ${duration(seconds)}`;
    const letters = [...legible(operation?.replace(/^MPI_/, "") ?? timer)];
    const room = Math.floor((width - 4) / LANES.letter);
    const label = letters.length > room ? [...letters.slice(0, room - 1), "…"] : letters;
    const box = { class: operation ? "operation" : "timer", x, y, width, height: LANES.row - 1 };
    return [
      svg("rect", box, svg("title", {}, title)),
      room >= Math.min(letters.length, 4) &&
        svg("text", { class: "label", x: x + 2, y: y + LANES.row - 4 }, label.join("")),
    ];
  }

  /** @param {Arrow} arrow */
  arrow([sent, received, awaited]) {
    const [from, to] = [sent, received].map(([lane]) => this.timeline.lanes[lane].rank);
    const title = `From rank ${from} to rank ${to}${awaited ? ", which waited for it" : ""}`;
    const line = {
      class: awaited ? "arrow awaited" : "arrow",
      points: this.points([sent, received]),
    };
    return svg("polyline", line, svg("title", {}, title));
  }

  draw() {
    const { seconds, lanes, arrows, criticalPath } = this.timeline;
    const frame = byId("lanes");
    const middle = (frame.scrollLeft + frame.clientWidth / 2) / (this.width || Infinity);
    const zoom = Number(/** @type {HTMLSelectElement} */ (byId("magnify")).value);
    const width = (this.width = zoom * Math.max(plotWidth("lanes"), NARROWEST_TIMELINE));
    const height = this.y(lanes.length, 0);
    const ticks = roundTicks(0, seconds, Math.min(width / 70, MOST_TIME_TICKS)).flatMap((at) => [
      svg("line", { class: "grid", x1: this.x(at), x2: this.x(at), y1: 4, y2: height }),
      this.x(at) < width - 48 && svg("text", { x: this.x(at) + 3, y: 14 }, tickLabel(at)),
    ]);
    const band = {
      class: "lane",
      width: this.x(seconds),
      height: (this.timerRows + 1) * LANES.row,
    };
    const head = { id: "arrowhead", viewBox: "0 0 6 6", refX: 6, refY: 3, orient: "auto" };
    const size = { markerUnits: "userSpaceOnUse", markerWidth: 5, markerHeight: 5 };
    const plot = svg(
      "svg",
      { class: "plot", width, height, "aria-hidden": true },
      svg("marker", { ...head, ...size }, svg("path", { d: "M0 0L6 3L0 6z" })),
      lanes.map((_, lane) => svg("rect", { ...band, y: this.y(lane, 0) })),
      ticks,
      lanes.flatMap(({ bars }, lane) => bars.flatMap((bar) => this.bar(bar, lane))),
      arrows.map((arrow) => this.arrow(arrow)),
      svg("polyline", { class: "critical", points: this.points(criticalPath) }),
    );
    fill(frame, plot).scrollLeft = middle * width - frame.clientWidth / 2;
  }
}
