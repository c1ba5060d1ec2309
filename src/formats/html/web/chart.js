// @ts-check
// The scaling page.
"use strict";

/** @type {ScalingData} */
const scaling = pageData();

const PLOT = { width: 460, height: 330, left: 52, right: 24, top: 22, bottom: 46 };
const MOST_LIMITS = 20;
const MOST_DETAILS = 20;

function showPlot() {
  const { width, height, left, right, top, bottom } = PLOT;
  const { runs } = scaling;
  const points = runs.flatMap(({ cpus, speedup, ideal }) =>
    speedup ? [{ cpus, speedup, ideal }] : [],
  );
  const heights = [...runs.map((run) => run.ideal), ...points.map((point) => point.speedup)];
  // Runs tend to double, and on logarithmic axes the ideal is a straight line all the same.
  const x = logScale(
    runs.map((run) => run.cpus),
    left + 16,
    width - right,
  );
  const y = logScale(heights, height - bottom - 24, top);
  const powers = Array.from({ length: 48 }, (_, power) => 2 ** (power - 8));
  const levels = powers.filter(
    (level) => level >= Math.min(...heights) && level <= Math.max(...heights),
  );
  const labelled = spacedTicks([...new Set(runs.map((run) => run.cpus))], x, 44);
  const last = runs[runs.length - 1];
  fill(
    withAttributes(byId("plot"), { viewBox: `0 0 ${width} ${height}` }),
    spacedTicks(levels, y, 24).flatMap((level) => [
      svg("line", { class: "grid", x1: left, x2: width - right, y1: y(level), y2: y(level) }),
      svg("text", { class: "end", x: left - 6, y: y(level) + 4 }, `${level}×`),
    ]),
    labelled.map((cpus) => svg("text", { x: x(cpus), y: height - bottom + 18 }, grouped(cpus))),
    svg("text", { x: (left + width - right) / 2, y: height - 6 }, "CPUs"),
    svg("polyline", {
      class: "ideal",
      points: runs.map((run) => `${x(run.cpus)},${y(run.ideal)}`).join(" "),
    }),
    svg("text", { class: "end", x: x(last.cpus) - 14, y: y(last.ideal) - 4 }, "ideal"),
    svg("polyline", {
      class: "measured",
      points: points.map((point) => `${x(point.cpus)},${y(point.speedup)}`).join(" "),
    }),
    points.flatMap(({ cpus, speedup, ideal }) => [
      svg(
        "circle",
        { cx: x(cpus), cy: y(speedup), r: 4.5 },
        svg("title", {}, `${counted(cpus, "CPU")}: ${times(speedup)} of an ideal ${times(ideal)}`),
      ),
      labelled.includes(cpus) &&
        svg("text", { class: "value", x: x(cpus), y: y(speedup) + 20 }, times(speedup)),
    ]),
  );
}

function showPopTable() {
  const { runs, lines } = scaling;
  const plain = [
    rowOf("Ranks × threads", ...runs.map((run) => `${grouped(run.ranks)} × ${run.threads}`)),
    rowOf("Time", ...runs.map((run) => duration(run.time))),
    rowOf("Speed-up", ...runs.map((run) => times(run.speedup))),
  ];
  const coloured = lines.map(({ label, depth, values }) =>
    el(
      "tr",
      { style: `--depth: ${depth}` },
      el("th", { scope: "row" }, label),
      values.map((value) =>
        el(`td.${grade(value)}`, {}, known(value) ? percent(value) : "not measured"),
      ),
    ),
  );
  fill(
    byId("pop"),
    tableOf(["CPUs", ...runs.map((run) => grouped(run.cpus))], [...plain, ...coloured]),
  );
}

/** @param {ScalingLimit} limit */
function pathLabel({ name, ownName }) {
  const callers = name.slice(0, name.length - ownName.length);
  const parts = [el("span", {}, callers), el("bdi", {}, ownName)];
  return el("span.path", { title: legible(name) }, parts);
}

/**
 * Adds a card with a column for each run, unless it has no rows.
 * @param {string} id
 * @param {Content | Content[]} title
 * @param {string} heading Of the first column.
 * @param {HTMLElement[]} rows
 */
function showByRun(id, title, heading, rows) {
  if (!rows.length) return;
  const table = tableOf([heading, ...scaling.runs.map((run) => counted(run.cpus, "CPU"))], rows);
  byId("by-run").append(
    el("section.card", {}, el("h2", {}, title), el("div.scrolls", { id }, table)),
  );
}

function showQuantities() {
  const { throughput, operations, metrics } = scaling;
  /** @param {ScalingRow} row */
  const amounts = ({ label, unit, values }) =>
    rowOf(
      el("bdi", { title: legible(label) }, label),
      ...values.map((value) => inUnit(value, unit)),
    );
  /** @param {ScalingRow[]} rows */
  const longest = (rows) => rows.slice(0, MOST_DETAILS).map(amounts);
  const rates = throughput && [
    rowOf("Whole run", ...throughput.overall),
    rowOf("Without the first step", ...throughput.afterFirst),
  ];
  const sampled = ["Time in functions, per rank ", el("span.pill", {}, "sampled")];
  showByRun("throughput", "Throughput", `In ${throughput?.measure ?? ""}`, rates ?? []);
  showByRun("operations", "Time in operations, per rank", "Operation", operations.map(amounts));
  showByRun("functions", sampled, "Function", longest(scaling.functions));
  showByRun("sites", "Time at call sites, per rank", "Call site", longest(scaling.sites));
  showByRun("regions", "Time in OpenMP regions, per rank", "Region", longest(scaling.regions));
  showByRun("kernels", "Time in GPU kernels, per rank", "Kernel", longest(scaling.kernels));
  showByRun("metrics", "Metrics", "Metric", metrics.map(amounts));
}

function showLimits() {
  const { runs, limits } = scaling;
  if (!limits.length) {
    fill(byId("limits"), el("p.hint", {}, "No timer loses time against ideal scaling."));
    return;
  }
  const ends = [runs[0], runs[runs.length - 1]].map((run) => `On ${counted(run.cpus, "CPU")}`);
  const rows = limits
    .slice(0, MOST_LIMITS)
    .map((limit) =>
      rowOf(
        pathLabel(limit),
        duration(limit.lost),
        [percent(limit.share), bar(limit.share)],
        duration(limit.first),
        duration(limit.last),
        times(limit.imbalance),
        limit.slowestRank >= 0 ? String(limit.slowestRank) : UNKNOWN,
      ),
    );
  const rest = limits.length - rows.length;
  fill(
    byId("limits"),
    tableOf(["Timer", "Lost", "Share of the run", ...ends, "Imbalance", "Slowest rank"], rows),
    rest > 0 && el("p.hint", {}, `And ${counted(rest, "timer")} with smaller losses.`),
  );
}

function showStudy() {
  const title = `${scaling.weak ? "Weak" : "Strong"} scaling${scaling.timer ? ` of ${scaling.timer}` : ""}`;
  document.title = legible(title);
  fill(byId("title"), title);
  fill(byId("subtitle"), counted(scaling.runs.length, "run"));
  fill(byId("verdict"), scaling.finding);
  fill(byId("assumption"), scaling.assumption);
  fill(
    byId("notes"),
    scaling.notes.map((text) => el("li", {}, text)),
  );
  fill(
    byId("files"),
    scaling.runs.flatMap((run) => [el("dt", {}, counted(run.cpus, "CPU")), el("dd", {}, run.file)]),
  );
}

showStudy();
showPlot();
showPopTable();
showLimits();
showQuantities();
