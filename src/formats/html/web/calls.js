// @ts-check
// How long the single calls of the chosen timer took, as a histogram.
"use strict";

const HISTOGRAM = { height: 200, left: 24, right: 24, top: 66, bottom: 22 };
const TICK_ROOM = 48;

/** @param {number} seconds A round value on an axis. */
function tickLabel(seconds) {
  return duration(seconds).replace(/\.0+(?=\s)|(?<=\.\d)0(?=\s)/, "");
}

/**
 * Lines that mark values on the histogram. Each label takes the first line on which it has room.
 * @param {[label: string, seconds: Amount][]} marks
 * @param {(seconds: number) => number} x
 * @param {number} width
 */
function histogramMarks(marks, x, width) {
  /** @type {number[]} Where the last label of each line ends. */
  const ends = [];
  const placed = marks.flatMap(([text, seconds]) => (seconds ? { text, at: x(seconds) } : []));
  return placed
    .sort((a, b) => a.at - b.at)
    .flatMap(({ text, at }) => {
      const half = 4.5 * text.length;
      const middle = clamp(at, half, width - half);
      const free = ends.findIndex((end) => end < middle - half);
      const line = free < 0 ? ends.length : free;
      ends[line] = middle + half;
      const foot = HISTOGRAM.height - HISTOGRAM.bottom;
      return [
        svg("line", { class: "mark", x1: at, x2: at, y1: HISTOGRAM.top - 4, y2: foot }),
        svg("text", { class: "label", x: middle, y: HISTOGRAM.top - 8 - 15 * line }, text),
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

function showCalls() {
  const { history = {} } = timers[state.timer];
  const { bins = [], shortCalls = 0 } = history;
  const short = `Counted but not drawn: ${counted(shortCalls, "call")} of under about 4 us.`;
  fill(
    byId("call-histogram"),
    bins.length > 0 && callHistogram(history, bins, plotWidth("call-histogram")),
    shortCalls > 0 && el("p.hint", {}, short),
  );
}
