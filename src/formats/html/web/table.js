// @ts-check
// The table of timers: a tree that folds, or a list once it is sorted or searched.
"use strict";

/**
 * @typedef {object} Column
 * @property {string} label
 * @property {string} help
 * @property {(timer: Timer) => Amount} value
 * @property {(value: number) => Content | Content[]} show
 */

const ROWS_AT_A_TIME = 400;

/** @returns {Column[]} Those after the name that say something about this run. */
function timerColumns() {
  const parallel = report.ranks > 1 || report.threads > 1;
  const useful = timers.some((timer) => timer.byUsefulTime) ? "useful time" : "time";
  /** @type {(Column | false)[]} */
  const columns = [
    {
      label: "Share",
      help: "The longest rank's time, as a share of the run",
      value: (timer) => timer.share,
      show: (share) => [percent(share), bar(share)],
    },
    {
      label: report.ranks > 1 ? "Max" : "Time",
      help: "The longest rank's time",
      value: (timer) => timer.max,
      show: duration,
    },
    report.ranks > 1 && {
      label: "Mean",
      help: "Over the ranks that ran it",
      value: meanOf,
      show: duration,
    },
    report.ranks > 1 && {
      label: "Min",
      help: "The shortest rank's time",
      value: (timer) => timer.min,
      show: duration,
    },
    !flat && {
      label: "Self",
      help: "Mean time outside the timers within it",
      value: (timer) => timer.self,
      show: duration,
    },
    {
      label: "Calls",
      help: "Per rank, of all its threads",
      value: (timer) => timer.callsPerRank || null,
      show: callsText,
    },
    timers.some((timer) => timer.ranks < report.ranks) && {
      label: "Ranks",
      help: "That ran it",
      value: (timer) => timer.ranks,
      show: grouped,
    },
    parallel && {
      label: "Imbalance",
      help: `How far the longest ${useful} is above the mean`,
      value: (timer) => timer.imbalance,
      show: imbalanceText,
    },
    report.ranks > 1 && {
      label: "Slowest rank",
      help: `With the most ${useful}, where the timer is uneven`,
      value: (timer) => (imbalanceOf(timer) > EVEN ? timer.slowestRank : null),
      show: String,
    },
    timers.some((timer) => known(timer.efficiency.parallel)) && {
      label: "Efficiency",
      help: "Parallel efficiency",
      value: (timer) => timer.efficiency.parallel,
      show: (value) => el(`span.pill.${grade(value)}`, {}, percent(value)),
    },
  ];
  return columns.flatMap((column) => column || []);
}

class TimerTable {
  constructor() {
    this.columns = timerColumns();
    /** @type {?{column: ?Column, descending: boolean}} No column means the name. */
    this.sorting = null;
    /** @type {Set<number>} */
    this.folded = new Set();
    this.limit = ROWS_AT_A_TIME;
    this.searched = "";
    this.context = -1;
    /** @type {number[]} */
    this.listed = [];
    /** @type {Map<number, HTMLElement>} */
    this.rows = new Map();
    this.headings = new Map(
      [null, ...this.columns].map((column) => [column, this.heading(column)]),
    );
    this.body = el("tbody");
    const head = el("thead", {}, el("tr", {}, [...this.headings.values()]));
    fill(
      byId("timers"),
      el("table", { role: "treegrid", "aria-label": "Timers" }, head, this.body),
    );
    this.listen();
    this.draw();
  }

  listen() {
    const search = /** @type {HTMLInputElement} */ (byId("search"));
    search.addEventListener("input", () => update({ search: search.value.trim().toLowerCase() }));
    onKeys(search, { Enter: () => this.goTo(0), ArrowDown: () => this.goTo(0) });
    onKeys(this.body, {
      ArrowDown: () => this.step(1),
      ArrowUp: () => this.step(-1),
      PageDown: () => this.step(10),
      PageUp: () => this.step(-10),
      Home: () => this.goTo(0),
      End: () => this.goTo(this.rows.size - 1),
      ArrowLeft: () => this.fold(state.chosen, true),
      ArrowRight: () => this.fold(state.chosen, false),
      Enter: () => this.step(0),
    });
    byId("more").addEventListener("click", () => {
      this.limit += ROWS_AT_A_TIME;
      this.draw();
    });
    let limit = this.limit;
    window.addEventListener("beforeprint", () => {
      [limit, this.limit] = [this.limit, Infinity];
      this.draw();
    });
    window.addEventListener("afterprint", () => {
      this.limit = limit;
      this.draw();
    });
    stateListeners.push(() => this.follow());
  }

  /** @param {?Column} column */
  heading(column) {
    const button = linkButton(column?.label ?? "Timer", () => {
      // Numbers start with the largest and names with A. The third click brings the tree back.
      const first = column !== null;
      if (this.sorting?.column !== column) this.sorting = { column, descending: first };
      else this.sorting = this.sorting.descending === first ? { column, descending: !first } : null;
      this.draw();
      byId("timers").scrollTop = 0;
    });
    return el("th", { scope: "col", title: column?.help ?? null }, button);
  }

  get isTree() {
    return !this.sorting && !state.search;
  }

  list() {
    const indices = [];
    for (let index = 0; index < timers.length;) {
      const timer = timers[index];
      if (inShownContext(timer) && (!state.search || matchesSearch(timer))) indices.push(index);
      index = this.isTree && this.folded.has(index) ? subtreeEnd[index] : index + 1;
    }
    if (!this.sorting) return indices;
    const { column, descending } = this.sorting;
    const sign = descending ? -1 : 1;
    if (!column) {
      const { compare } = new Intl.Collator("en", { numeric: true });
      return indices.sort((a, b) => sign * compare(timers[a].name, timers[b].name));
    }
    const keys = timers
      .map(column.value)
      .map((key) => (known(key) ? sign * key : Number.MAX_VALUE));
    return indices.sort((a, b) => keys[a] - keys[b]);
  }

  draw() {
    this.searched = state.search;
    this.context = state.context;
    this.listed = this.list();
    this.rows = new Map(this.listed.slice(0, this.limit).map((index) => [index, this.row(index)]));
    fill(this.body, [...this.rows.values()]);
    for (const [column, heading] of this.headings) {
      const order = this.sorting?.descending ? "descending" : "ascending";
      heading.setAttribute("aria-sort", this.sorting?.column === column ? order : "none");
    }
    const all = counted(timers.length, "timer");
    fill(
      byId("listed"),
      this.rows.size < timers.length ? `${grouped(this.rows.size)} of ${all}` : all,
    );
    byId("more").hidden = this.rows.size === this.listed.length;
    this.mark();
  }

  /** @param {number} index */
  row(index) {
    const timer = timers[index];
    const folds = this.isTree && subtreeEnd[index] > index + 1;
    const handle = el("span.handle", { "aria-hidden": true });
    if (folds) handle.addEventListener("click", () => this.fold(index, !this.folded.has(index)));
    const top = timer.parent < 0;
    const name = [
      handle,
      el("bdi", { title: legible(timer.name) }, timer.name),
      timer.running && el("span.pill.fair", {}, timer.unstopped ? "stop skipped" : "running"),
      !this.isTree && !top && el("small", {}, `in ${distinctName(timer.parent)}`),
      severalContexts && (top || !this.isTree) && el("small.pill", {}, contextLabel(timer.context)),
    ];
    const cells = this.columns.map((column) => {
      const value = column.value(timer);
      return known(value) ? column.show(value) : UNKNOWN;
    });
    const depth = this.isTree ? timer.depth : 0;
    const row = withAttributes(rowOf(name, ...cells), {
      "aria-level": depth + 1,
      "aria-expanded": folds ? !this.folded.has(index) : null,
      style: `--depth: ${Math.min(depth, 16)}`,
    });
    row.addEventListener("click", () => update({ chosen: index }));
    return row;
  }

  /**
   * @param {number} index
   * @param {boolean} folded
   */
  fold(index, folded) {
    if (!this.isTree) return;
    if (folded) this.folded.add(index);
    else this.folded.delete(index);
    this.draw();
    this.goTo(this.listed.indexOf(index));
  }

  /** @param {number} rows */
  step(rows) {
    this.goTo(this.listed.indexOf(state.chosen) + rows);
  }

  /** @param {number} position */
  goTo(position) {
    if (!this.listed.length) return;
    update({ chosen: this.listed[clamp(position, 0, this.listed.length - 1)] });
    this.rows.get(state.chosen)?.focus();
  }

  /** Brings the chosen timer's row into the table's window, without scrolling the page. */
  follow() {
    const unfolded = ancestors(state.chosen).filter((index) => this.folded.delete(index));
    const narrowed = this.searched !== state.search || this.context !== state.context;
    if (unfolded.length || narrowed) this.draw();
    const position = this.listed.indexOf(state.chosen);
    if (position >= this.limit && !narrowed) {
      this.limit = ROWS_AT_A_TIME * (Math.floor(position / ROWS_AT_A_TIME) + 1);
      this.draw();
    }
    this.mark();
    const row = this.rows.get(state.chosen);
    const box = byId("timers");
    if (!row) return;
    const lowest = row.offsetTop + 2 * row.offsetHeight - box.clientHeight;
    box.scrollTop = clamp(box.scrollTop, lowest, row.offsetTop - 2 * row.offsetHeight);
  }

  mark() {
    const stop = this.rows.has(state.chosen) ? state.chosen : this.listed[0];
    for (const [index, row] of this.rows) {
      row.tabIndex = index === stop ? 0 : -1;
      row.setAttribute("aria-selected", String(index === state.chosen));
    }
  }
}
