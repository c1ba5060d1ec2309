// @ts-check
// The top and the bottom of the report page, and its start.
"use strict";

const FINDINGS_AT_FIRST = 3;
const MOST_UNEVEN = 4;
const MOST_CHANGING = 3;

function showTitle() {
  const program = report.program?.split("/").pop() || "Timers";
  document.title = `${legible(program)}: SCT report`;
  fill(byId("title"), program);
  const facts = [
    counted(report.ranks, "rank") +
      (report.threads > 1 ? ` × ${counted(report.threads, "thread")}` : ""),
    report.hostCount > 0 && counted(report.hostCount, "node"),
    report.length && duration(report.length),
  ];
  fill(
    byId("subtitle"),
    facts.filter(Boolean).join(" · "),
    !report.complete && el("span.pill.fair", {}, "incomplete"),
  );
  fill(
    byId("throughput"),
    report.throughputs.map((text) => el("span", {}, text)),
  );
  fill(byId("verdict"), report.verdict);
}

/**
 * A link from the top of the page to a timer's details.
 * @param {Content | Content[]} content
 * @param {number} index
 * @param {string} part The id of what to scroll to.
 */
function jumpTo(content, index, part = "details") {
  return linkButton(content, () => {
    update({ chosen: index });
    byId(part).scrollIntoView();
    byId("details").focus({ preventScroll: true });
  });
}

/** @param {number} count */
function showFindings(count) {
  const items = report.findings
    .slice(0, count)
    .map(({ timer, excess, text }) =>
      el(
        "li",
        {},
        el("b", { title: "Lost, summed over ranks" }, duration(excess)),
        el("span", {}, text, " ", jumpTo("Show the timer", timer)),
      ),
    );
  const all = report.findings.length;
  const more =
    all > count &&
    linkButton(`Show all ${all} findings`, () => {
      showFindings(all);
      byId("findings").children[count].querySelector("button")?.focus();
    });
  fill(byId("findings"), items);
  fill(
    byId("method"),
    report.method && [all ? "" : "No operation stands out. ", report.method, " ", more],
  );
}

/** The timers in which evening out would gain most, without those that only inherit it. */
function unevenTimers() {
  const gains = timers.map(balanceOf).map(({ max, mean }) => (max > EVEN * mean ? max - mean : 0));
  const inherited = new Set();
  timers.forEach(({ parent }, index) => {
    if (parent >= 0 && gains[index] > 0.8 * gains[parent]) inherited.add(parent);
  });
  return [...timers.keys()]
    .filter((index) => !inherited.has(index) && shareOfRun(gains[index]) >= 0.01)
    .sort((a, b) => gains[b] - gains[a])
    .slice(0, MOST_UNEVEN);
}

/** @param {number[]} uneven */
function showUneven(uneven) {
  const links = uneven.map((index) => {
    const { max, mean, rank } = balanceOf(timers[index]);
    const who = report.ranks > 1 && rank >= 0 ? `rank ${rank}` : "slowest";
    return jumpTo(
      [
        el("bdi", {}, timers[index].name),
        el("small", {}, `${who}: ${duration(max - mean)} over the mean`),
      ],
      index,
    );
  });
  fill(byId("uneven"), links.length > 0 && el("span", {}, "Most uneven"), links);
}

/** Names the longest timers whose calls change over the run. */
function showChanging() {
  const items = [...timers.keys()]
    .filter((index) => timers[index].history?.text && shareOfRun(timers[index].max) >= 0.01)
    .sort((a, b) => (timers[b].max ?? 0) - (timers[a].max ?? 0))
    .slice(0, MOST_CHANGING)
    .map((index) => {
      const { name, history } = timers[index];
      const link = jumpTo("Show it over the run", index, "series-card");
      return el("li", {}, el("b", {}, el("bdi", {}, name)), ` has ${history?.text}. `, link);
    });
  fill(byId("changing"), items);
}

function showNotes() {
  const notes = report.notes.map(({ text, ranks, firstRank }) => {
    const others = ranks > 1 ? ` and ${counted(ranks - 1, "other")}` : "";
    return ranks && report.ranks > 1 ? `${text} (rank ${firstRank}${others})` : text;
  });
  fill(
    byId("notes"),
    [...report.warnings, ...notes].map((text) => el("li", {}, text)),
  );
}

function showFacts() {
  /** @param {[string, string][]} pairs */
  const terms = (pairs) =>
    pairs.flatMap(([label, text]) => [el("dt", {}, label), el("dd", {}, text)]);
  fill(byId("facts"), terms(report.facts));
  fill(byId("attributes"), terms(report.attributes));
  byId("facts-card").hidden = !report.facts.length;
  byId("attributes-card").hidden = !report.attributes.length;
}

/**
 * The timer in the address, so that a link keeps the choice; else the one to look at first.
 * @param {number[]} uneven
 */
function firstTimer(uneven) {
  const linked = Number(/^#timer=(\d+)$/.exec(location.hash)?.[1]);
  if (timers[linked]) return linked;
  const main = Math.max(report.main, 0);
  return known(timers[main].efficiency.parallel) ? main : (uneven[0] ?? main);
}

function showChosen() {
  const focused = document.activeElement;
  showHeading();
  showEfficiency();
  showHeat();
  showSeries();
  showCalls();
  showOperations();
  showCounters();
  if (focused && !focused.isConnected) byId("details").focus({ preventScroll: true });
}

function startTimers() {
  const uneven = unevenTimers();
  showUneven(uneven);
  showChanging();
  new FlameGraph();
  new TimerTable();
  let described = -1;
  stateListeners.push(() => {
    if (described === state.chosen) return;
    showChosen();
    if (described >= 0) history.replaceState(null, "", `#timer=${state.chosen}`);
    described = state.chosen;
  });
  byId("layer").addEventListener("change", showHeat);
  // The plots are drawn to their width, so that their text keeps its size.
  let drawnWidth = window.innerWidth;
  window.addEventListener("resize", () => {
    if (drawnWidth === window.innerWidth) return;
    drawnWidth = window.innerWidth;
    showSeries();
    showCalls();
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === byId("search")) return;
    event.preventDefault();
    byId("search").focus();
  });
  byId("tree").hidden = byId("details").hidden = false;
  update({ chosen: firstTimer(uneven) });
}

showTitle();
showFindings(FINDINGS_AT_FIRST);
showNotes();
showFacts();
if (timers.length) startTimers();
