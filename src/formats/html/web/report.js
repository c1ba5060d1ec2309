// @ts-check
// The top and the bottom of the report page, and its start.
"use strict";

const FINDINGS_AT_FIRST = 3;
const TRENDS = ["warm_up", "spike", "drift"];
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

function showDiagnosis() {
  const items = report.diagnosis.map(({ cause, label, timer, seconds, text, advice }) => {
    const part = TRENDS.includes(cause) ? "series-card" : "details";
    return el(
      "li",
      {},
      el("b", { title: "By which the run could be shorter" }, duration(seconds)),
      el(
        "span",
        {},
        el("span.pill", {}, label),
        !report.verdict.includes(text) && `${text} `,
        el("i", {}, advice),
        " ",
        timer >= 0 && jumpTo(["Show ", el("bdi", {}, timers[timer].name)], timer, part),
      ),
    );
  });
  fill(byId("diagnosis"), items);
}

function showGroups() {
  byId("groups-card").hidden = report.groups.length < 2;
  const rows = report.groups.map(({ title, ranks, time, busy, balance }) =>
    rowOf(el("bdi", {}, title), ranks, duration(time), duration(busy), percent(balance)),
  );
  const headings = ["Group", "Ranks", "Time", "Outside MPI, per rank", "Load balance within it"];
  fill(byId("groups"), tableOf(headings, rows));
}

function startContextSwitch() {
  const select = /** @type {HTMLSelectElement} */ (byId("context"));
  byId("context-switch").hidden = !severalContexts;
  for (const context of new Set(timers.map((timer) => timer.context))) {
    select.append(el("option", { value: context }, contextLabel(context)));
  }
  select.addEventListener("change", () => {
    const context = Number(select.value);
    const first = timers.findIndex((timer) => timer.context === context);
    update({ context, chosen: first < 0 ? state.chosen : first });
  });
  stateListeners.push(() => (select.value = String(state.context)));
}

/** Names the longest timers whose calls change over the run, unless the diagnosis has. */
function showChanging() {
  const told = report.diagnosis.flatMap(({ cause, timer }) =>
    TRENDS.includes(cause) ? [timer, ...(timer < 0 ? [] : ancestors(timer))] : [],
  );
  const items = [...timers.keys()]
    .filter((index) => !told.includes(index))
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
    [...report.warnings, ...notes, ...report.caveats].map((text) => el("li", {}, text)),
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

/** Goes to the timer in the address, and says so if this report lacks it. */
function followLink() {
  const linked = linkedTimer();
  byId("lost-link").hidden = linked >= 0 || !/^#(path|timer)=/.test(location.hash);
  if (linked < 0) return;
  update({ chosen: linked });
  byId("details").scrollIntoView();
}

function showChosen() {
  const focused = document.activeElement;
  showHeading();
  showCode();
  showEfficiency();
  const layer = /** @type {HTMLSelectElement} */ (byId("layer"));
  layer.value = timers[state.chosen].byUsefulTime ? "useful" : "time";
  showHeat();
  showSeries();
  showCalls();
  showOperations();
  showCounters();
  if (focused && !focused.isConnected) byId("details").focus({ preventScroll: true });
}

function startTimers() {
  startContextSwitch();
  showChanging();
  showDevices();
  new FlameGraph();
  new TimerTable();
  // A lone timer needs no call tree: the room goes to the code inside it.
  const lone = timers.length === 1 && Boolean(timers[0].code);
  if (lone) {
    byId("chosen-facts").after(byId("search"));
    byId("series-card").before(byId("operations-card"));
  }
  let described = -1;
  stateListeners.push(() => {
    if (described === state.chosen) return;
    showChosen();
    if (described >= 0) history.replaceState(null, "", addressOf(state.chosen));
    described = state.chosen;
  });
  let searched = "";
  stateListeners.push(() => {
    if (searched === state.search) return;
    searched = state.search;
    showCode();
    showOperations();
  });
  byId("layer").addEventListener("change", showHeat);
  // The plots are drawn to their width, so that their text keeps its size.
  let drawnWidth = window.innerWidth;
  window.addEventListener("resize", () => {
    if (drawnWidth === window.innerWidth) return;
    drawnWidth = window.innerWidth;
    showHeat();
    showSeries();
    showCalls();
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === byId("search")) return;
    event.preventDefault();
    byId("search").focus();
  });
  byId("tree").hidden = lone;
  byId("details").hidden = false;
  const headline = report.diagnosis[0]?.timer ?? -1;
  update({ chosen: headline >= 0 ? headline : Math.max(report.main, 0) });
  window.addEventListener("hashchange", followLink);
  followLink();
}

showTitle();
showDiagnosis();
showGroups();
showFindings(FINDINGS_AT_FIRST);
showNotes();
showFacts();
if (timers.length) startTimers();
