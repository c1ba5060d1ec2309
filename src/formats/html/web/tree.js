// @ts-check
// The tree as a table that folds, or as a list once it is sorted or searched.
"use strict";

/** In place of a column's index. */
const BY_NAME = -1;

class TreeTable {
  constructor() {
    /** @type {?{column: number, descending: boolean}} */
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
      [BY_NAME, ...tree.columns.keys()].map((column) => [column, this.heading(column)]),
    );
    this.body = el("tbody");
    const head = el("thead", {}, el("tr", {}, [...this.headings.values()]));
    fill(
      byId("timers"),
      el("table", { role: "treegrid", "aria-label": "Timers and code" }, head, this.body),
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
      ArrowLeft: () => this.fold(state.row, true),
      ArrowRight: () => this.fold(state.row, false),
      Enter: () => this.step(0),
    });
    byId("more").addEventListener("click", () => {
      const next = this.listed[this.limit];
      this.limit += ROWS_AT_A_TIME;
      this.draw();
      this.rows.get(next)?.focus();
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

  /** @param {number} column */
  heading(column) {
    const button = linkButton(tree.columns[column]?.heading ?? tree.title, () => {
      // Numbers start with the largest and names with A. The third click brings the tree back.
      const first = column !== BY_NAME;
      if (this.sorting?.column !== column) this.sorting = { column, descending: first };
      else this.sorting = this.sorting.descending === first ? { column, descending: !first } : null;
      this.draw();
      byId("timers").scrollTop = 0;
    });
    return el("th", { scope: "col", title: tree.columns[column]?.help ?? null }, button);
  }

  get isTree() {
    return !this.sorting && !state.search;
  }

  list() {
    const indices = [];
    const found = state.search ? foundRows() : null;
    for (let index = 0; index < tree.rows.length;) {
      if (inShownContext(tree.rows[index]) && (!found || found[index])) indices.push(index);
      index = this.isTree && this.folded.has(index) ? subtreeEnd[index] : index + 1;
    }
    if (!this.sorting) return indices;
    const { column, descending } = this.sorting;
    const sign = descending ? -1 : 1;
    if (column === BY_NAME) {
      const { compare } = new Intl.Collator("en", { numeric: true });
      return indices.sort((a, b) => sign * compare(tree.rows[a].label, tree.rows[b].label));
    }
    const keys = tree.rows
      .map((row) => row.cells[column])
      .map((key) => (typeof key === "number" ? sign * key : Number.MAX_VALUE));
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
    const all = counted(tree.rows.length, "row");
    const shown = this.rows.size < tree.rows.length ? `${grouped(this.rows.size)} of ${all}` : all;
    fill(byId("listed"), this.rows.size ? shown : `No timer or code matches "${state.search}".`);
    byId("more").hidden = this.rows.size === this.listed.length;
    this.mark();
  }

  /** @param {number} index */
  row(index) {
    const row = tree.rows[index];
    const folds = this.isTree && subtreeEnd[index] > index + 1;
    const handle = el("span.handle", { "aria-hidden": true });
    if (folds) handle.addEventListener("click", () => this.fold(index, !this.folded.has(index)));
    const above = !this.isTree && tree.rows[rowParents[index]];
    const name = [handle, ...labelOf(row), above && el("small", {}, `in ${above.label}`)];
    const depth = this.isTree ? (row.depth ?? 0) : 0;
    const element = withAttributes(rowOf(name, ...cellsOf(tree, row)), {
      class: row.kind ?? null,
      "aria-level": depth + 1,
      "aria-expanded": folds ? !this.folded.has(index) : null,
      style: `--depth: ${Math.min(depth, 16)}`,
    });
    element.addEventListener("click", () => update({ row: index }));
    return element;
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
    this.goTo(this.listed.indexOf(state.row) + rows);
  }

  /** @param {number} position */
  goTo(position) {
    if (!this.listed.length) return;
    update({ row: this.listed[clamp(position, 0, this.listed.length - 1)] });
    this.rows.get(state.row)?.focus();
  }

  /** Brings the chosen row into the table's window, without scrolling the page. */
  follow() {
    const around = (/** @type {number} */ at) => at < state.row && state.row < subtreeEnd[at];
    const unfolded = [...this.folded].filter((at) => around(at) && this.folded.delete(at));
    const narrowed = this.searched !== state.search || this.context !== state.context;
    if (unfolded.length || narrowed) this.draw();
    const position = this.listed.indexOf(state.row);
    if (position >= this.limit && !narrowed) {
      this.limit = ROWS_AT_A_TIME * (Math.floor(position / ROWS_AT_A_TIME) + 1);
      this.draw();
    }
    this.mark();
    const row = this.rows.get(state.row);
    const box = byId("timers");
    if (!row) return;
    const lowest = row.offsetTop + 2 * row.offsetHeight - box.clientHeight;
    box.scrollTop = clamp(box.scrollTop, lowest, row.offsetTop - 2 * row.offsetHeight);
  }

  mark() {
    const stop = this.rows.has(state.row) ? state.row : this.listed[0];
    for (const [index, row] of this.rows) {
      row.tabIndex = index === stop ? 0 : -1;
      row.setAttribute("aria-selected", String(index === state.row));
    }
  }
}
