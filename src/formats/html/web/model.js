// @ts-check
// The report's data, what follows from them, and the state that its parts share.
"use strict";

/** @type {ReportData} */
const report = pageData();
const timers = report.timers;
const severalContexts = timers.some((timer) => timer.context !== timers[0].context);

/** The timer that the page describes, the search in lower case, and the only context shown. */
const state = { chosen: -1, search: "", context: -1 };

/** @type {(() => void)[]} */
const stateListeners = [];

/** @param {Partial<typeof state>} change */
function update(change) {
  Object.assign(state, change);
  if (timers[state.chosen].context !== state.context) state.context = -1;
  for (const listener of stateListeners) listener();
}

/** A timer's descendants follow it in `timers`, up to this index. */
const subtreeEnd = timers.map((_, index) => index + 1);
for (let index = timers.length - 1; index >= 0; index--) {
  const parent = timers[index].parent;
  if (parent >= 0) subtreeEnd[parent] = Math.max(subtreeEnd[parent], subtreeEnd[index]);
}

/**
 * The timers above one, outermost first.
 * @param {number} index
 */
function ancestors(index) {
  const chain = [];
  for (let at = timers[index].parent; at >= 0; at = timers[at].parent) chain.push(at);
  return chain.reverse();
}

/** @param {number} index In `report.contexts`. */
function contextLabel(index) {
  const { name, group } = report.contexts[index];
  const twin = report.contexts.some((other, at) => at !== index && other.name === name);
  return (name || "default") + (twin ? ` (from rank ${group})` : "");
}

/** @param {Spread} spread */
function meanOf(spread) {
  return spread.mean ?? NaN;
}

/** @param {Amount} seconds */
function shareOfRun(seconds) {
  return known(seconds) && report.length ? seconds / report.length : NaN;
}

/** @param {number} imbalance As the summary prints it. */
function imbalanceText(imbalance) {
  return imbalance < 99 ? `${fixed(100 * imbalance, 0)}%` : `${fixed(imbalance, 0)}×`;
}

/** @param {number} calls Per rank, as the summary prints them. */
function callsText(calls) {
  if (calls < 99.95 && !Number.isInteger(calls)) return fixed(calls, 1);
  return calls < 999999.5 ? grouped(Number(fixed(calls, 0))) : quantity(calls);
}

/** @param {Timer} timer */
function imbalanceOf(timer) {
  return 1 + (timer.imbalance ?? NaN);
}

/** Up to this ratio of longest to mean, a timer counts as even. */
const EVEN = 1.05;

/** @param {Code} code */
function codeMatchesSearch({ name, file, line }) {
  const place = file ? `${file.split("/").pop()}:${line}` : "";
  return [name, place].some((text) => legible(text).toLowerCase().includes(state.search));
}

/** @param {Timer} timer */
function matchesSearch(timer) {
  if (Object.values(timer.code ?? {}).some((list) => list.some(codeMatchesSearch))) return true;
  const names = severalContexts ? [timer.name, contextLabel(timer.context)] : [timer.name];
  return names.some((name) => legible(name).toLowerCase().includes(state.search));
}

/** @param {Timer} timer */
function inShownContext(timer) {
  return state.context < 0 || timer.context === state.context;
}

/** @type {Map<string, number[]>} */
const namesakes = new Map();
timers.forEach(({ name }, index) => {
  if (!namesakes.get(name)?.push(index)) namesakes.set(name, [index]);
});

/**
 * A timer's name, after as many of its callers as tell it from others of that name.
 * @param {number} index
 */
function distinctName(index) {
  const { name, context } = timers[index];
  const names = [name];
  let rivals = (namesakes.get(name) ?? []).filter((other) => timers[other].context === context);
  for (let at = timers[index].parent; at >= 0 && rivals.length > 1; at = timers[at].parent) {
    names.unshift(timers[at].name);
    rivals = rivals
      .map((other) => timers[other].parent)
      .filter((other) => timers[other]?.name === names[0]);
  }
  return names.join(" › ");
}

/**
 * The end of an address that leads to a timer. Unlike its number, its path holds from run to run.
 * @param {number} index
 */
function addressOf(index) {
  const path = [...ancestors(index), index].map((at) => encodeURIComponent(timers[at].name));
  const { context } = timers[index];
  const where = context ? `&context=${encodeURIComponent(contextLabel(context))}` : "";
  return `#path=${path.join("/")}${where}`;
}

/** The timer that the address names, by path or by number; or -1. */
function linkedTimer() {
  const number = Number(/^#timer=(\d+)$/.exec(location.hash)?.[1]);
  if (timers[number]) return number;
  if (!location.hash.startsWith("#path=")) return -1;
  return timers.findIndex((_, index) => addressOf(index) === location.hash);
}
