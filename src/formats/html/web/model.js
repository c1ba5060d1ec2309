// @ts-check
// The report's data, what follows from them, and the state that its parts share.
"use strict";

/** @type {ReportData} */
const report = pageData();
const timers = report.timers;
const severalContexts = timers.some((timer) => timer.context !== timers[0].context);

/** The timer that the page describes, and the text that is searched for, in lower case. */
const state = { chosen: -1, search: "" };

/** @type {(() => void)[]} */
const stateListeners = [];

/** @param {Partial<typeof state>} change */
function update(change) {
  Object.assign(state, change);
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
  return spread.sum / spread.ranks;
}

/** @param {Amount} seconds */
function shareOfRun(seconds) {
  return known(seconds) && report.length ? seconds / report.length : NaN;
}

/** @param {Timer} timer */
function balanceOf(timer) {
  return { max: timer.longest ?? NaN, mean: timer.balanced ?? NaN, rank: timer.slowestRank };
}

/** @param {Timer} timer */
function imbalanceOf(timer) {
  return 1 + (timer.imbalance ?? NaN);
}

/** Up to this ratio of longest to mean, a timer counts as even. */
const EVEN = 1.05;

/** @param {Timer} timer */
function matchesSearch(timer) {
  return legible(timer.name).toLowerCase().includes(state.search);
}
