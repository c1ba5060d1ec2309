// @ts-check
// How long the single calls of the chosen timer took: a histogram, and the slowest of them.
"use strict";

const HISTOGRAM = { height: 170, left: 24, right: 24, top: 40, bottom: 22 };
const TICK_ROOM = 48;

/** @param {number} seconds A round value on an axis. */
function tickLabel(seconds) {
  return duration(seconds).replace(/\.0+(?=\s)|(?<=\.\d)0(?=\s)/, "");
}

/**
 * Lines that mark values on the histogram. Those that lie close together share a label.
 * @param {[label: string, seconds: Amount][]} marks
 * @param {(seconds: number) => number} x
 * @param {number} width
 */
function histogramMarks(marks, x, width) {
  /** @type {{at: number, labels: string[]}[]} */
  const groups = [];
  for (const [label, seconds] of marks) {
    if (!seconds) continue;
    const near = groups.find(({ at }) => Math.abs(at - x(seconds)) < 12);
    if (near) near.labels.push(label);
    else groups.push({ at: x(seconds), labels: [label] });
  }
  groups.sort((a, b) => a.at - b.at);
  return groups.flatMap(({ at, labels }, position) => {
    const text = labels.join(", ");
    const half = 3.5 * text.length;
    const y = position % 2 ? 26 : 11;
    const foot = HISTOGRAM.height - HISTOGRAM.bottom;
    return [
      svg("line", { class: "mark", x1: at, x2: at, y1: y + 3, y2: foot }),
      svg("text", { class: "label", x: clamp(at, half, width - half), y }, text),
    ];
  });
}

/**
 * @param {CallHistory} history
 * @param {CallBin[]} bins
 * @param {number} width
 */
function callHistogram({ median, p90, p99, first }, bins, width) {
  const { height, left, right, top, bottom } = HISTOGRAM;
  const foot = height - bottom;
  const all = [...bins.flatMap(([from, to]) => [from, to]), median, p99, first];
  const lengths = all.flatMap((seconds) => seconds || []);
  // With room on both sides, calls that are all alike stand as one narrow bar.
  const [least, most] = [Math.min(...lengths) / 2.5, Math.max(...lengths) * 2.5];
  const x = logScale([least, most], left, width - right);
  const crowded = most > 30 * least && x(2 * least) - x(least) < TICK_ROOM;
  const rounds = Array.from({ length: 20 }, (_, power) => 10 ** (power - 10))
    .flatMap((power) => (crowded ? [power] : [power, 2 * power, 5 * power]))
    .filter((seconds) => seconds >= least && seconds <= most);
  const fullest = Math.max(...bins.map(([, , calls]) => calls));
  const texts = bins.map(
    ([from, to, calls]) =>
      `${counted(calls, "call")} of about ${duration(from)} to ${duration(to)}`,
  );
  const bars = bins.map(([from, to, calls], at) => {
    // A single slow call among millions still has to be seen.
    const tall = Math.max(3, ((foot - top) * calls) / fullest);
    const wide = Math.max(1, x(to) - x(from) - 1);
    const box = { class: "filled", x: x(from), y: foot - tall, width: wide, height: tall };
    return svg("rect", box, svg("title", {}, texts[at]));
  });
  /** @type {[string, Amount][]} */
  const marks = [
    ["median", median],
    ["p90", p90],
    ["p99", p99],
    ["first", first],
  ];
  return svg(
    "svg",
    { class: "plot", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": texts.join("; ") },
    svg("line", { class: "grid", x1: left, x2: width - right, y1: foot, y2: foot }),
    spacedTicks(rounds, x, TICK_ROOM).flatMap((seconds) => [
      svg("line", { class: "grid", x1: x(seconds), x2: x(seconds), y1: foot, y2: foot + 4 }),
      svg("text", { x: x(seconds), y: height - 5 }, tickLabel(seconds)),
    ]),
    histogramMarks(marks, x, width),
    bars,
  );
}

/** @param {Call[]} calls */
function slowestTable(calls) {
  const rows = calls.map(({ seconds, number, rank, thread, clock, at }) =>
    rowOf(
      duration(seconds),
      grouped(number),
      String(rank),
      thread < 0 ? "serial" : String(thread),
      el("span", { title: clock }, clock.split(" ").pop() ?? null),
      duration(at),
    ),
  );
  return tableOf(["Took", "Call", "Rank", "Thread", "Began", "Into the run"], rows);
}

function showCalls() {
  const { history } = timers[state.chosen];
  byId("calls").hidden = !history?.median;
  if (!history?.median) return;
  /** @type {[string, Amount][]} */
  const figures = [
    ["Shortest", history.shortest],
    ["Median", history.median],
    ["90th percentile", history.p90],
    ["99th percentile", history.p99],
    [report.ranks > 1 ? "Longest first call" : "First call", history.first],
  ];
  fill(
    byId("quantiles"),
    figures.map(([label, seconds]) =>
      el("div", {}, el("dt", {}, label), el("dd", {}, duration(seconds))),
    ),
  );
  const { bins = [], shortCalls, slowest } = history;
  fill(
    byId("call-histogram"),
    bins.length > 0 && callHistogram(history, bins, plotWidth("call-histogram")),
    shortCalls > 0 &&
      el(
        "p.hint",
        {},
        `Counted but not drawn: ${counted(shortCalls, "call")} of under about 4 µs.`,
      ),
  );
  fill(
    byId("slowest"),
    slowest.length ? slowestTable(slowest) : el("p.hint", {}, "No call was long enough to keep."),
  );
}
