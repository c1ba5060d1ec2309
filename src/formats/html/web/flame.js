// @ts-check
// The tree as a flame graph, with the outermost timers at the top. Its first column is the width.
"use strict";

/**
 * @typedef {object} Frame
 * @property {number} index Of its row in the tree; -1 for the root, which is not drawn.
 * @property {number} width At least that of its children.
 * @property {?Frame} parent
 * @property {Frame[]} children
 */

/** @typedef {{frame: Frame, left: number, width: number, row: number}} Placement */

const NARROWEST_FRAME = 0.002;
const MOST_FLAT_ROWS = 12;

/** Returns the root, and by row the frames of the context that is shown. */
function buildFrames() {
  /** @type {Frame} */
  const root = { index: -1, width: 0, parent: null, children: [] };
  /** @type {Map<number, Frame>} */
  const frames = new Map();
  tree.rows.forEach((row, index) => {
    if (!inShownContext(row)) return;
    const parent = frames.get(rowParents[index]) ?? root;
    const frame = { index, width: Number(row.cells[0] ?? 0), parent, children: [] };
    parent.children.push(frame);
    frames.set(index, frame);
  });
  for (const frame of [root, ...frames.values()].reverse()) {
    const inside = frame.children.reduce((sum, child) => sum + child.width, 0);
    frame.width = Math.max(frame.width, inside);
  }
  return { root, frames };
}

/**
 * Places `zoomed` at full width, with the frames above it and those below that are wide enough.
 * @param {Frame} zoomed
 */
function placeNested(zoomed) {
  const chain = [];
  for (let frame = zoomed; frame.parent; frame = frame.parent) chain.push(frame);
  /** @type {Placement[]} */
  const placed = chain.reverse().map((frame, row) => ({ frame, left: 0, width: 1, row }));
  const pending = [{ frame: zoomed, left: 0, width: 1, row: chain.length - 1 }];
  for (const above of pending) {
    let left = above.left;
    for (const frame of above.frame.children) {
      const width = frame.width / zoomed.width;
      if (!(width >= NARROWEST_FRAME)) continue;
      pending.push({ frame, left, width, row: above.row + 1 });
      left += width;
    }
  }
  return placed.concat(pending.slice(1));
}

/**
 * Timers that overlap in time cannot stand side by side.
 * @param {Frame[]} frames
 */
function placeFlat(frames) {
  const longest = frames
    .filter((frame) => !tree.rows[frame.index].kind)
    .sort((a, b) => b.width - a.width)
    .slice(0, MOST_FLAT_ROWS);
  return longest.map((frame, row) => ({
    frame,
    left: 0,
    width: frame.width / longest[0].width || 0,
    row,
  }));
}

/**
 * How much of the time a cell says is lost, by the unit of its column.
 * @type {Partial<Record<string, (value: number) => number>>}
 */
const LOSSES = { efficiency: (value) => 1 - value, imbalance: (value) => 1 - 1 / (1 + value) };

/** @param {Row} row */
function describeRow(row) {
  const cells = tree.columns.map(({ heading }, index) => [heading, cellText(tree, row, index)]);
  return cells.flatMap(([heading, text]) => (text ? `${heading} ${text}` : []));
}

class FlameGraph {
  constructor() {
    const { root, frames } = buildFrames();
    this.root = root;
    this.frames = frames;
    this.zoomed = root;
    this.context = -1;
    /** @type {Map<Frame, Placement & {button: HTMLElement}>} */
    this.shown = new Map();
    this.box = byId("flame");
    this.colouring = /** @type {HTMLSelectElement} */ (byId("colouring"));
    tree.columns.forEach(({ unit, heading }, value) => {
      if (LOSSES[unit]) this.colouring.append(el("option", { value }, heading));
    });
    byId("colour-switch").hidden = !this.colouring.length;
    byId("flame-help").hidden = byId("zoom").hidden = run.overlapping;
    this.listen();
    this.draw();
  }

  /** The frame that the keys move from. */
  get current() {
    return this.frames.get(state.row) ?? this.root;
  }

  listen() {
    this.colouring.addEventListener("change", () => this.draw());
    byId("zoom-in").addEventListener("click", () => this.zoom(this.current));
    byId("zoom-out").addEventListener("click", () => this.zoom(this.root));
    onKeys(this.box, {
      ArrowUp: () => this.moveTo(run.overlapping ? this.beside(-1) : this.current.parent),
      ArrowDown: () => this.moveTo(run.overlapping ? this.beside(1) : this.current.children[0]),
      ArrowLeft: () => this.moveTo(this.beside(-1)),
      ArrowRight: () => this.moveTo(this.beside(1)),
    });
    for (const part of [this.box, byId("zoom"), byId("timers")]) {
      onKeys(part, { Escape: () => this.zoom(this.root) });
    }
    stateListeners.push(() => this.follow());
  }

  /** @param {number} step */
  beside(step) {
    const row = this.shown.get(this.current)?.row;
    const line = [...this.shown.values()].filter((other) => run.overlapping || other.row === row);
    return line[line.findIndex((other) => other.frame === this.current) + step]?.frame;
  }

  /** @param {Frame | null | undefined} frame */
  moveTo(frame) {
    if (!frame || !this.shown.has(frame)) return;
    update({ row: frame.index });
    this.shown.get(frame)?.button.focus();
  }

  /** @param {Frame} frame */
  activate(frame) {
    const above = (this.shown.get(frame)?.row ?? 0) < (this.shown.get(this.zoomed)?.row ?? 0);
    const again = frame === this.current;
    this.moveTo(frame);
    if (again || above) this.zoom(frame);
  }

  /** @param {Frame} frame */
  zoom(frame) {
    if (run.overlapping) return;
    const focused = this.box.contains(document.activeElement);
    this.zoomed = frame;
    this.draw();
    if (focused) this.box.querySelector(/** @type {"button"} */ ("[tabindex='0']"))?.focus();
  }

  /** Goes to a row that was chosen elsewhere on the page. */
  follow() {
    if (this.context !== state.context) {
      this.context = state.context;
      Object.assign(this, buildFrames());
      this.zoomed = this.root;
      this.draw();
    }
    if (!this.shown.has(this.current) && this.zoomed !== this.root) this.zoom(this.root);
    this.mark();
  }

  draw() {
    const placed = run.overlapping ? placeFlat([...this.frames.values()]) : placeNested(this.zoomed);
    this.shown = new Map(placed.map((at) => [at.frame, { ...at, button: this.button(at) }]));
    this.box.style.setProperty("--rows", String((placed[placed.length - 1]?.row ?? 0) + 1));
    fill(
      this.box,
      [...this.shown.values()].map(({ button }) => button),
    );
    // A button that is really disabled would lose the focus.
    byId("zoom-out").setAttribute("aria-disabled", String(this.zoomed === this.root));
    this.mark();
  }

  /** @param {Placement} placement */
  button({ frame, left, width, row }) {
    const own = tree.rows[frame.index];
    const column = Number(this.colouring.value || -1);
    const cell = own.cells[column];
    const lost = typeof cell === "number" ? LOSSES[tree.columns[column].unit]?.(cell) : 0;
    const description = legible(`${own.label}: ${describeRow(own).join(", ")}`);
    const heat = clamp(2 * (lost ?? 0), 0, 1);
    const attributes = {
      type: "button",
      title: description,
      "aria-label": description,
      style: `left: ${100 * left}%; width: ${100 * width}%; --row: ${row}; --heat: ${heat}`,
    };
    const parts = [el("bdi", {}, own.label), el("small", {}, cellText(tree, own, 0))];
    const label = (run.overlapping || width > 0.02) && el("span", {}, parts);
    const classes = `${own.kind ?? "timer"}${run.overlapping ? ".flat" : ""}`;
    const button = el(`button.frame.${classes}`, attributes, label);
    button.addEventListener("click", () => this.activate(frame));
    return button;
  }

  mark() {
    const stop = this.shown.has(this.current) ? this.current : this.shown.keys().next().value;
    const found = state.search ? foundRows() : null;
    for (const { frame, button } of this.shown.values()) {
      button.tabIndex = frame === stop ? 0 : -1;
      button.setAttribute("aria-current", String(frame === this.current));
      button.classList.toggle("faded", Boolean(found && !found[frame.index]));
    }
  }
}
