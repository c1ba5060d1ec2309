// @ts-check
// The code inside the chosen timer: functions, call sites, OpenMP regions and kernels.
"use strict";

/** @typedef {{code: Code, index: number}} CodeInTimer */

const CODE_AT_FIRST = 8;
const SITES_AT_FIRST = 3;
/** Call sites below this share of the timer are folded away, to keep the operations in view. */
const SMALL_SITE = 0.005;
const CODE_AT_A_TIME = 200;

/** How many rows each list shows, where the reader has asked for more. */
const lengthened = new Map();

/**
 * A list's first rows, and a last one that brings more.
 * @template Item
 * @param {string} key Tells it from the other lists of the chosen timer.
 * @param {Item[]} items
 * @param {number} atFirst
 * @param {(item: Item) => HTMLElement} rowFor
 */
function firstRows(key, items, atFirst, rowFor) {
  const list = `${state.chosen} ${key}`;
  const count = lengthened.get(list) ?? atFirst;
  if (items.length <= count + 1) return items.map(rowFor);
  const label = count
    ? `Show more (${grouped(items.length - count)} left)`
    : `Show its ${items.length} call sites`;
  const button = linkButton(label, () => {
    lengthened.set(list, count + CODE_AT_A_TIME);
    showCode();
    showOperations();
    byId("details").focus({ preventScroll: true });
  });
  const more = el("tr.more", {}, el("th", { colspan: 9 }, button));
  return [...items.slice(0, count).map(rowFor), more];
}

/**
 * Those of the chosen timer and the timers within it, the longest first.
 * @param {CodeKind} kind
 * @returns {CodeInTimer[]}
 */
function codeWithin(kind) {
  return timers
    .slice(state.chosen, subtreeEnd[state.chosen])
    .flatMap((timer, at) =>
      (timer.code?.[kind] ?? []).map((code) => ({ code, index: state.chosen + at })),
    )
    .sort((a, b) => Number(a.code.rest) - Number(b.code.rest) || b.code.sum - a.code.sum);
}

/**
 * Those that match the search. If none does, the search is for something else, and all stay.
 * @param {CodeInTimer[]} all
 */
function searchedCode(all) {
  const found = state.search ? all.filter(({ code }) => codeMatchesSearch(code)) : [];
  return found.length ? found : all;
}

/** @param {Code} code */
function codeName(code) {
  return el("bdi", { title: legible(code.name) }, code.name);
}

/**
 * The file and line, or else the library. The tooltip has the whole path.
 * @param {Code} code
 */
function codePlace({ name, file, line, object }) {
  const path = file && line ? `${file}:${line}` : (object ?? "");
  const short = path.slice(path.lastIndexOf("/") + 1);
  return !name.startsWith(`${short}+`) && el("bdi.place", { title: legible(path) }, short);
}

/**
 * @param {CodeKind} kind
 * @param {string} heading
 * @param {[heading: string, cell: (code: Code) => Content][]} extra Columns after the times.
 */
function showCodeOfKind(kind, heading, extra) {
  const all = codeWithin(kind);
  const { sum, ranks } = timers[state.chosen];
  // Threads run functions side by side, so together these can take longer than the timer.
  const whole =
    kind === "functions"
      ? Math.max(
          sum,
          all.reduce((s, { code }) => s + code.sum, 0),
        )
      : sum;
  const several = report.ranks > 1;
  const placed = all.some(({ code }) => code.file || code.object);
  const rows = firstRows(kind, searchedCode(all), CODE_AT_FIRST, ({ code, index }) =>
    rowOf(
      [
        codeName(code),
        index !== state.chosen && el("small", {}, "in ", timerLink(index, distinctName(index))),
      ],
      ...(placed ? [codePlace(code)] : []),
      [percent(code.sum / whole), bar(code.sum / whole)],
      duration(code.sum / (timers[index].ranks || ranks)),
      ...(several ? [duration(code.max), code.rest ? UNKNOWN : String(code.maxRank)] : []),
      ...extra.map(([, cell]) => cell(code)),
    ),
  );
  const headings = [
    heading,
    ...(placed ? ["Where"] : []),
    "Share of the timer",
    ...(several ? ["Mean", "Max", "Slowest rank"] : ["Time"]),
    ...extra.map(([label]) => label),
  ];
  byId(`${kind}-card`).hidden = all.every(({ code }) => code.rest);
  fill(byId(kind), tableOf(headings, rows));
}

function showCode() {
  /** @type {[string, (code: Code) => Content]} */
  const calls = ["Calls per rank", (code) => callsText(code.calls / code.ranks)];
  /** @type {(key: string) => (code: Code) => Content} */
  const factor = (key) => (code) => {
    const value = code.efficiency?.[key];
    return known(value) ? el(`span.pill.${grade(value)}`, {}, percent(value)) : UNKNOWN;
  };
  showCodeOfKind("functions", "Function", [["Samples", (code) => grouped(code.calls)]]);
  showCodeOfKind("regions", "Region", [
    calls,
    ["Efficiency", factor("openmp_parallel")],
    ["Load balance", factor("openmp_load_balance")],
    ["Overhead", factor("openmp_overhead")],
  ]);
  showCodeOfKind("kernels", "Kernel", [
    calls,
    ["Per call", (code) => duration(code.sum / code.calls)],
  ]);
  fill(byId("names-hint"), report.namesHint);
}

/**
 * The rows that follow an operation's, with the same columns.
 * @param {Operation} operation
 * @param {number} index Of its timer.
 */
function siteRows(operation, index) {
  const { sum } = timers[state.chosen];
  const sites = (timers[index].code?.sites ?? [])
    .filter((code) => code.operation === operation.name)
    .map((code) => ({ code, index }));
  const key = `${index} ${operation.name}`;
  const notable = sites.filter(
    ({ code }) => code.sum >= SMALL_SITE * sum || (state.search && codeMatchesSearch(code)),
  );
  const atFirst = Math.min(notable.length, SITES_AT_FIRST);
  const rows = firstRows(key, searchedCode(sites), atFirst, ({ code }) =>
    rowOf([codeName(code), el("small", {}, codePlace(code))], ...operationCells(code), null),
  );
  for (const row of rows) row.classList.add("site");
  return rows;
}
