// @ts-check
// The call tree as a flame graph, with the outermost timers at the top.
"use strict";

/**
 * @typedef {object} Frame
 * @property {"root" | "context" | "timer" | "operation"} kind
 * @property {string} name
 * @property {number} timer That it chooses, or -1.
 * @property {?Spread} time
 * @property {number} width Time summed over ranks, and at least that of its children.
 * @property {?Frame} parent
 * @property {Frame[]} children
 */

/** @typedef {{frame: Frame, left: number, width: number, row: number}} Placement */

const NARROWEST_FRAME = 0.002;
const MOST_FLAT_ROWS = 12;

/** Without nesting, timers may overlap in time, so they cannot stand side by side. */
const flat = !report.nested && timers.every((timer) => timer.depth === 0);

/** Returns the root, which is not drawn, and the frame of each timer. */
function buildFrames() {
  /** @type {Frame[]} */
  const all = [];
  /** @type {(kind: Frame["kind"], name: string, parent: ?Frame, timer?: number, time?: ?Spread) => Frame} */
  const add = (kind, name, parent, timer = -1, time = null) => {
    /** @type {Frame} */
    const frame = { kind, name, timer, time, width: time?.sum ?? 0, parent, children: [] };
    parent?.children.push(frame);
    all.push(frame);
    return frame;
  };
  const root = add("root", "", null);
  /** @type {Frame[]} */
  const ofTimer = [];
  let top = root;
  timers.forEach((timer, index) => {
    if (severalContexts && !flat && timer.context !== timers[index - 1]?.context) {
      top = add("context", contextLabel(timer.context), root);
    }
    const name =
      severalContexts && flat ? `${contextLabel(timer.context)}: ${timer.name}` : timer.name;
    ofTimer.push(add("timer", name, ofTimer[timer.parent] ?? top, index, timer));
    for (const call of timer.operations) add("operation", call.name, ofTimer[index], index, call);
  });
  for (const frame of all.reverse()) {
    frame.children.sort((a, b) => b.width - a.width);
    frame.width = Math.max(
      frame.width,
      frame.children.reduce((sum, child) => sum + child.width, 0),
    );
  }
  return { root, ofTimer };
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
      if (!(width >= NARROWEST_FRAME)) break;
      pending.push({ frame, left, width, row: above.row + 1 });
      left += width;
    }
  }
  return placed.concat(pending.slice(1));
}

/** @param {Frame} root */
function placeFlat(root) {
  const longest = root.children
    .filter((frame) => inShownContext(timers[frame.timer]))
    .slice(0, MOST_FLAT_ROWS);
  return longest.map((frame, row) => ({
    frame,
    left: 0,
    width: frame.width / longest[0].width || 0,
    row,
  }));
}

/** @type {Record<string, {label: string, lost: (timer: Timer) => number}>} */
const COLOURINGS = {
  inefficiency: {
    label: "time lost (1 − parallel efficiency)",
    lost: (timer) => 1 - (timer.efficiency.parallel ?? NaN),
  },
  imbalance: { label: "imbalance (1 − mean / max)", lost: (timer) => 1 - 1 / imbalanceOf(timer) },
};

/** @param {Frame} frame */
function describeFrame({ name, time }) {
  if (!time?.ranks) return name;
  return `${name}: mean ${duration(meanOf(time))}, max ${duration(time.max)} on rank ${time.maxRank}`;
}

class FlameGraph {
  constructor() {
    const { root, ofTimer } = buildFrames();
    this.root = root;
    this.ofTimer = ofTimer;
    this.zoomed = root;
    /** The frame that the keys move from. */
    this.current = root;
    this.context = -1;
    /** @type {Map<Frame, Placement & {button: HTMLElement}>} */
    this.shown = new Map();
    this.box = byId("flame");
    this.colouring = /** @type {HTMLSelectElement} */ (byId("colouring"));
    for (const [value, { label, lost }] of Object.entries(COLOURINGS)) {
      const possible = value === "imbalance" || timers.some((timer) => known(lost(timer)));
      if (possible) this.colouring.append(el("option", { value }, label));
    }
    byId("flame-flat").hidden = !flat;
    byId("flame-help").hidden = byId("zoom").hidden = flat;
    byId("flame-mpi").hidden = flat || !report.observed;
    this.listen();
    this.draw();
  }

  listen() {
    this.colouring.addEventListener("change", () => this.draw());
    byId("zoom-in").addEventListener("click", () => this.zoom(this.current));
    byId("zoom-out").addEventListener("click", () => this.zoom(this.root));
    onKeys(this.box, {
      ArrowUp: () => this.moveTo(flat ? this.beside(-1) : this.current.parent),
      ArrowDown: () => this.moveTo(flat ? this.beside(1) : this.current.children[0]),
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
    const line = [...this.shown.values()].filter((other) => flat || other.row === row);
    return line[line.findIndex((other) => other.frame === this.current) + step]?.frame;
  }

  /** @param {Frame | null | undefined} frame */
  moveTo(frame) {
    if (!frame || !this.shown.has(frame)) return;
    this.current = frame;
    if (frame.timer >= 0) update({ chosen: frame.timer });
    this.mark();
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
    if (flat) return;
    const focused = this.box.contains(document.activeElement);
    this.zoomed = frame;
    this.draw();
    if (focused) this.box.querySelector(/** @type {"button"} */ ("[tabindex='0']"))?.focus();
  }

  /** Goes to a timer that was chosen elsewhere on the page. */
  follow() {
    const target = this.ofTimer[state.chosen];
    if (this.context !== state.context) {
      this.context = state.context;
      let top = target;
      while (top.parent?.parent) top = top.parent;
      this.zoomed = flat || state.context < 0 ? this.root : top;
      this.draw();
    }
    if (target && this.current.timer !== state.chosen) {
      this.current = target;
      if (!this.shown.has(target) && this.zoomed !== this.root) this.zoom(this.root);
    }
    this.mark();
  }

  draw() {
    const placed = flat ? placeFlat(this.root) : placeNested(this.zoomed);
    this.shown = new Map(placed.map((at) => [at.frame, { ...at, button: this.button(at) }]));
    this.box.style.setProperty("--rows", String((placed[placed.length - 1]?.row ?? 0) + 1));
    fill(
      this.box,
      [...this.shown.values()].map(({ button }) => button),
    );
    byId("zoom-out").toggleAttribute("disabled", this.zoomed === this.root);
    this.mark();
  }

  /** @param {Placement} placement */
  button({ frame, left, width, row }) {
    const lost =
      frame.kind === "timer" ? COLOURINGS[this.colouring.value].lost(timers[frame.timer]) : 0;
    const heat = clamp(2 * lost || 0, 0, 1);
    const description = legible(describeFrame(frame));
    const attributes = {
      type: "button",
      title: description,
      "aria-label": description,
      style: `left: ${100 * left}%; width: ${100 * width}%; --row: ${row}; --heat: ${heat}`,
    };
    const time = frame.time?.ranks ? el("small", {}, duration(meanOf(frame.time))) : null;
    const label = (flat || width > 0.02) && el("span", {}, el("bdi", {}, frame.name), time);
    const button = el(`button.frame.${frame.kind}${flat ? ".flat" : ""}`, attributes, label);
    button.addEventListener("click", () => this.activate(frame));
    return button;
  }

  mark() {
    const stop = this.shown.has(this.current) ? this.current : this.shown.keys().next().value;
    for (const { frame, button } of this.shown.values()) {
      button.tabIndex = frame === stop ? 0 : -1;
      button.setAttribute("aria-current", String(frame === this.current));
      const found = frame.kind === "timer" && matchesSearch(timers[frame.timer]);
      button.classList.toggle("faded", state.search !== "" && !found);
    }
  }
}
