// @ts-check
// The chosen timer's heading, efficiencies, operations and counters.
"use strict";

const MOST_OPERATIONS = 50;

/** @type {Partial<Record<string, string>>} */
const FACTOR_MEANINGS = {
  parallel: "The share of CPU time that went into useful work",
  load_balance: "How evenly the work is spread",
  communication: "What waiting and messages leave of the busiest one's time",
  mpi_parallel: "The share of the ranks' time that is outside MPI",
  mpi_load_balance: "How evenly the work is spread over ranks",
  mpi_communication: "What MPI leaves of the busiest rank's time",
  serialisation: "What is left after ranks have waited for each other in turn",
  transfer: "What is left after moving data",
  openmp_parallel: "The useful share of the threads' time outside MPI",
  openmp_serial: "What is left after threads have idled outside parallel regions",
  openmp_load_balance: "What is left after threads have waited at barriers",
  openmp_overhead: "What is left after the time in the OpenMP runtime",
  device_offload: "What is left after the host has waited for its GPU, often rightly",
};

/** @param {number} index */
function timerLink(index, name = timers[index].name) {
  return linkButton(el("bdi", { title: legible(name) }, name), () => update({ chosen: index }));
}

function showHeading() {
  const timer = timers[state.chosen];
  const trail = ancestors(state.chosen)
    .slice(-4)
    .flatMap((index) => [timerLink(index), el("span", {}, " › ")]);
  fill(
    byId("chosen"),
    severalContexts && el("small.pill", {}, contextLabel(timer.context)),
    trail,
    el("bdi", {}, timer.name),
  );
  const facts = [
    known(timer.max) && duration(timer.max),
    known(timer.share) && `${percent(timer.share)} of the run`,
    timer.callsPerRank &&
      `${callsText(timer.callsPerRank)} call${timer.callsPerRank === 1 ? "" : "s"}` +
        (timer.ranks > 1 ? " per rank" : ""),
    report.ranks > 1 && `on ${counted(timer.ranks, "rank")}`,
    timer.running && (timer.unstopped ? "a stop was skipped" : "still running"),
  ];
  fill(byId("chosen-facts"), facts.filter(Boolean).join(" · "));
}

/**
 * The position of the lowest factor that is not split further, unless even that is near 100%.
 * @param {Amount[]} values
 */
function lowestFactor(values) {
  let worst = -1;
  let lowest = 0.95;
  report.factors.forEach(({ depth }, at) => {
    const value = values[at];
    const split = report.factors[at + 1]?.depth > depth && known(values[at + 1]);
    if (depth > 0 && !split && known(value) && value < lowest) [worst, lowest] = [at, value];
  });
  return worst;
}

function showEfficiency() {
  const values = report.factors.map(({ key }) => timers[state.chosen].efficiency[key]);
  const worst = lowestFactor(values);
  const advised = new Set();
  const items = report.factors.map(({ key, label, depth, how }, at) => {
    const value = values[at];
    const advice = !known(value) && !advised.has(how) && how;
    if (advice) advised.add(advice);
    return el(
      `li.${grade(value)}`,
      { style: `--depth: ${depth}`, "aria-level": depth + 1 },
      el("span.factor", {}, label, at === worst && el("span.pill.poor", {}, "lowest")),
      el("b", {}, known(value) ? percent(value) : "not measured"),
      known(value) && bar(value),
      el(
        "small",
        {},
        known(value) ? (FACTOR_MEANINGS[key] ?? null) : advice && `To measure it: ${advice}`,
      ),
    );
  });
  fill(byId("factors"), items);
}

/** These are of the whole run, whichever timer is chosen. */
function showDevices() {
  byId("devices").hidden = !report.devices;
  fill(byId("devices-title"), `Whole run, ${counted(report.devices, "GPU")}`);
  const items = report.deviceFactors.map(({ label, meaning, value, lost }, at) =>
    el(
      `li.${grade(value)}`,
      { style: `--depth: ${at ? 1 : 0}`, "aria-level": at ? 2 : 1 },
      el("span.factor", {}, label),
      el("b", {}, percent(value)),
      bar(value),
      el("small", {}, `${duration(lost)} lost`, meaning && ` when ${meaning}`),
    ),
  );
  fill(byId("device-factors"), items);
}

/**
 * Calls by message size, on an axis that all rows share.
 * @param {Operation} operation
 * @param {number} classes
 */
function sizeHistogram(operation, classes) {
  if (!operation.bytes) return UNKNOWN;
  const calls = Array.from({ length: classes }, () => 0);
  for (const [sizeClass, count] of operation.sizes) calls[sizeClass] += count;
  const most = Math.max(...calls);
  const texts = calls.map((count, at) =>
    count ? `${counted(count, "call")} of up to ${grouped(at && 2 ** (at - 1))} B` : null,
  );
  const bars = calls.map((count, at) =>
    el("span", { title: texts[at], style: `--filled: ${count && 10 + (90 * count) / most}%` }),
  );
  return el(
    "span.histogram",
    { role: "img", "aria-label": texts.filter(Boolean).join("; ") },
    bars,
  );
}

/**
 * The figures that an operation and its call sites both have.
 * @param {Operation | Code} call
 */
function operationCells(call) {
  const share = call.sum / timers[state.chosen].sum;
  return [
    [percent(share), bar(share)],
    duration(meanOf(call)),
    [duration(call.max), el("small", {}, `rank ${call.maxRank}`)],
    [duration(call.min), el("small", {}, `rank ${call.minRank}`)],
    callsText(call.calls / call.ranks),
    duration(call.sum / call.calls),
    call.bytes ? quantity(Math.ceil(call.bytes / call.calls), "B") : UNKNOWN,
  ];
}

function showOperations() {
  const within = timers
    .slice(state.chosen, subtreeEnd[state.chosen])
    .flatMap((timer, at) => timer.operations.map((call) => ({ call, index: state.chosen + at })))
    .sort((a, b) => b.call.sum - a.call.sum);
  if (!within.length) {
    const why = report.narrowed
      ? "There are none in this narrowed view."
      : !report.observed
        ? "None were recorded. They are in an MPI program that runs under sct run, or is linked with libsct-intercept."
        : "None were called within this timer.";
    fill(byId("operations"), el("p.hint", {}, why));
    return;
  }
  const listed = within.slice(0, MOST_OPERATIONS);
  const classes =
    1 + Math.max(0, ...listed.flatMap(({ call }) => call.sizes.map(([size]) => size)));
  const rows = listed.flatMap(({ call, index }) => [
    rowOf(
      [call.name, el("small", {}, "in ", timerLink(index, distinctName(index)))],
      ...operationCells(call),
      sizeHistogram(call, classes),
    ),
    ...siteRows(call, index),
  ]);
  const headings = [
    "Operation",
    "Share of the timer",
    "Mean",
    "Most",
    "Least",
    "Calls per rank",
    "Per call",
    "Mean size",
    "Sizes",
  ];
  const rest = within.length - listed.length;
  fill(
    byId("operations"),
    tableOf(headings, rows),
    rest > 0 && el("p.hint", {}, `And ${grouped(rest)} shorter ones.`),
  );
}

function showCounters() {
  const { counters, derived, calls, max, ranks } = timers[state.chosen];
  byId("counters-card").hidden = !counters.length;
  const tiles = derived.map(([label, text]) =>
    el("div", {}, el("dt", {}, label), el("dd", {}, text)),
  );
  const several = report.ranks > 1;
  const rows = counters.map(([label, amount, unit, summed]) => {
    const sum = summed ? (amount ?? NaN) : NaN;
    return rowOf(
      el("bdi", {}, label),
      inUnit(amount, unit),
      ...(several ? [inUnit(sum / ranks, unit)] : []),
      inUnit(sum / calls, unit),
      inUnit(sum / (max ?? NaN), unit),
    );
  });
  fill(byId("derived"), tiles);
  const headings = [
    "Metric",
    "All ranks and threads",
    ...(several ? ["Per rank"] : []),
    "Per call",
    "Per second of the timer",
  ];
  fill(byId("counters"), tableOf(headings, rows));
}
