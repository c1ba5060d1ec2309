// @ts-check
// The page's data, and the state that its parts share.
"use strict";

/** @type {PageData} */
const report = JSON.parse(byId("data").textContent ?? "");
const { run, timers = [] } = report;
/** @type {Table} */
const tree = report.tables.find((table) => table.isTree) ?? {
  key: "",
  title: "",
  isTree: true,
  columns: [],
  rows: [],
};
const severalContexts = timers.some((timer) => timer.context !== timers[0].context);

/** The chosen row of the tree, its timer, the search in lower case, and the only context shown. */
const state = { row: -1, timer: -1, search: "", context: -1 };

/** @type {(() => void)[]} */
const stateListeners = [];

/** @param {Partial<typeof state>} change */
function update(change) {
  Object.assign(state, change);
  state.timer = tree.rows[state.row].timer ?? state.timer;
  if (timers[state.timer].context !== state.context) state.context = -1;
  for (const listener of stateListeners) listener();
}

/** @param {number} timer */
function rowOfTimer(timer) {
  return firstRows.get(timer) ?? -1;
}
const firstRows = new Map(tree.rows.map((row, index) => /** @type {const} */ ([row.timer, index])).reverse());

/** For each row of the tree its parent, or -1; and the index at which its descendants end. */
const rowParents = tree.rows.map(() => -1);
const subtreeEnd = tree.rows.map(() => tree.rows.length);
{
  /** @type {number[]} */
  const open = [];
  tree.rows.forEach(({ depth = 0 }, index) => {
    for (const closed of open.splice(depth)) subtreeEnd[closed] = index;
    rowParents[index] = open[depth - 1] ?? -1;
    open.push(index);
  });
}

/**
 * The timers from the outermost down to one.
 * @param {number} timer
 */
function chainOf(timer) {
  const chain = [];
  for (let at = timer; at >= 0; at = timers[at].parent) chain.push(at);
  return chain.reverse();
}

/** By timer, whether it is the chosen one or lies within that. "(program)" holds all contexts. */
function timersWithinChosen() {
  /** @type {boolean[]} */
  const within = [];
  for (const { parent } of timers) {
    within.push(within.length === state.timer || state.timer === run.program || within[parent]);
  }
  return within;
}

/** @param {number} index In `run.contexts`. */
function contextLabel(index) {
  const { name, group } = run.contexts[index];
  const twin = run.contexts.some((other, at) => at !== index && other.name === name);
  return (name || "default") + (twin ? ` (from rank ${group})` : "");
}

/** @param {Row} row */
function inShownContext({ timer }) {
  return state.context < 0 || (timer !== undefined && timers[timer].context === state.context);
}

/** @param {string} text */
function matchesSearch(text) {
  return legible(text).toLowerCase().includes(state.search);
}

/** By row of the tree, whether the search finds it, its context, or what other tables have in it. */
function foundRows() {
  const labels = new Set(tree.rows.map((row) => `${row.timer} ${row.label}`));
  const holders = new Set(
    report.tables
      .flatMap((table) => table.rows)
      .filter((row) => row.within !== undefined || row.timer === run.program)
      .filter((row) => matchesSearch(row.label) && !labels.has(`${row.timer} ${row.label}`))
      .map((row) => row.timer),
  );
  return tree.rows.map(({ label, timer, kind }) => {
    if (matchesSearch(label)) return true;
    if (kind || timer === undefined) return false;
    const context = severalContexts && matchesSearch(contextLabel(timers[timer].context));
    return context || holders.has(timer);
  });
}

/**
 * The end of an address that leads to a timer. Unlike its number, its path holds from run to run.
 * @param {number} timer
 */
function addressOf(timer) {
  const path = namesOf(timer).map(encodeURIComponent).join("/");
  const { context } = timers[timer];
  const where = context ? `&context=${encodeURIComponent(contextLabel(context))}` : "";
  return `#path=${path}${where}${state.context === context ? "&only" : ""}`;
}

/**
 * Without a leading "(program)", so that an address holds with and without sct run.
 * @param {number} timer
 */
function namesOf(timer) {
  const chain = chainOf(timer).filter((at) => at === timer || at !== run.program);
  return chain.map((at) => timers[at].name);
}

/** @param {string} text As a person may have typed it, with a stray percent sign. */
function decoded(text) {
  return new URLSearchParams(`=${text.replaceAll("+", "%2B")}`).get("") ?? text;
}

/** The timer that the address names, or -1; and whether only its context is to be shown. */
function linkedTimer() {
  const [first, ...options] = location.hash.slice(1).split("&");
  const only = options.includes("only");
  if (!first.startsWith("path=")) return { timer: -1, only };
  const names = first.slice("path=".length).split("/").map(decoded);
  if (names.length > 1 && names[0] === "(program)") names.shift();
  const context = options.find((option) => option.startsWith("context="))?.slice("context=".length);
  // The whole path in the default context fits best. The end of a path will do if nothing else does.
  /** @param {number} timer */
  const fitness = (timer) => {
    if (timers[timer].name !== names[names.length - 1]) return 0;
    if (context && contextLabel(timers[timer].context) !== decoded(context)) return 0;
    const own = namesOf(timer);
    if (!names.every((name, at) => name === own[own.length - names.length + at])) return 0;
    return 1 + 2 * Number(own.length === names.length) + Number(!timers[timer].context);
  };
  const candidates = tree.rows.flatMap(({ timer, kind }) => (kind ? [] : (timer ?? [])));
  const fits = candidates.map(fitness);
  const best = fits.reduce((most, fit) => Math.max(most, fit), 0);
  return { timer: best ? candidates[fits.indexOf(best)] : -1, only };
}
