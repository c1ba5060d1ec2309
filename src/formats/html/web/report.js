// @ts-check
// The words of the page, the choice of a timer, and the page's start.
"use strict";

/** @param {number} timer */
function goToTimer(timer) {
  update({ row: rowOfTimer(timer) });
  byId("details").scrollIntoView();
  byId("details").focus({ preventScroll: true });
}

function showWords() {
  document.title = legible(report.title);
  fill(byId("title"), report.title);
  const subtitle = report.paragraphs.find(({ place }) => place === "facts");
  fill(byId("subtitle"), subtitle?.text ?? null);
  for (const paragraph of report.paragraphs.filter((other) => other !== subtitle)) {
    const { place, text, timer = -1 } = paragraph;
    const link = timers[timer] && timerLink(timer, ["Show ", el("bdi", {}, timers[timer].name)]);
    byId(place).append(el("li", {}, el("span", {}, text), link ? [" ", link] : null));
  }
  byId("about").hidden = !byId("about").querySelector("li");
}

function showHeading() {
  const timer = timers[state.timer];
  const trail = chainOf(state.timer)
    .slice(-5, -1)
    .flatMap((at) => [timerLink(at, el("bdi", {}, timers[at].name)), el("span", {}, " › ")]);
  fill(
    byId("chosen"),
    severalContexts && el("small.pill", {}, contextLabel(timer.context)),
    trail,
    el("bdi", {}, timer.name),
  );
  let row = state.row;
  while (row >= 0 && (tree.rows[row].kind || tree.rows[row].timer !== state.timer)) row--;
  const facts = row < 0 ? [] : describeRow(tree.rows[row]);
  fill(byId("chosen-facts"), facts.slice(0, 5).join(" · "));
  withAttributes(byId("link"), { href: addressOf(state.timer) });
  fill(byId("copy"), "Copy it");
}

function showPlots() {
  byId("history").hidden = !timers[state.timer].history;
  showHeat();
  showSeries();
  showCalls();
}

function showChosen() {
  const focused = document.activeElement;
  showHeading();
  showCallers();
  const layer = /** @type {HTMLSelectElement} */ (byId("layer"));
  layer.value = timers[state.timer].waiting ? "time" : "useful";
  showPlots();
  showTablesOfTimer();
  if (focused && !focused.isConnected) byId("details").focus({ preventScroll: true });
}

function startContextSwitch() {
  const select = /** @type {HTMLSelectElement} */ (byId("context"));
  byId("context-switch").hidden = !severalContexts;
  const contexts = tree.rows.map(({ timer }) => timers[timer ?? -1]?.context ?? -1);
  for (const context of new Set(contexts)) {
    if (context >= 0) select.append(el("option", { value: context }, contextLabel(context)));
  }
  select.addEventListener("change", () => {
    const context = Number(select.value);
    update({ context, row: context < 0 ? state.row : contexts.indexOf(context) });
  });
  stateListeners.push(() => (select.value = String(state.context)));
}

/** Goes to the timer in the address, and says so if this report lacks it. */
function followLink() {
  const { timer, only } = linkedTimer();
  byId("lost-link").hidden = timer >= 0 || !location.hash.startsWith("#path=");
  if (timer < 0) return;
  update({ row: rowOfTimer(timer), context: only ? timers[timer].context : -1 });
  byId("details").scrollIntoView();
}

function listenToPage() {
  byId("layer").addEventListener("change", showHeat);
  byId("copy").addEventListener("click", () => {
    const address = new URL(addressOf(state.timer), location.href).href;
    // A page that came over plain HTTP has no clipboard. The address is then shown instead.
    Promise.resolve()
      .then(() => navigator.clipboard.writeText(address))
      .then(
        () => fill(byId("copy"), "Copied"),
        () => prompt("The link to this timer:", address),
      );
  });
  onNewWidth(showPlots);
  // What gets the focus must not scroll in under the heading that stays in view.
  const heading = /** @type {HTMLElement} */ (document.querySelector(".chosen"));
  new ResizeObserver(() =>
    byId("details").style.setProperty("--heading", `${heading.offsetHeight}px`),
  ).observe(heading);
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === byId("search")) return;
    event.preventDefault();
    byId("search").focus();
  });
  window.addEventListener("hashchange", followLink);
}

function startTree() {
  byId("tree").hidden = byId("details").hidden = false;
  startContextSwitch();
  new FlameGraph();
  new TreeTable();
  let shown = { ...state };
  stateListeners.push(() => {
    if (shown.timer !== state.timer || shown.row !== state.row) showChosen();
    else if (shown.search !== state.search) showTablesOfTimer();
    withAttributes(byId("link"), { href: addressOf(state.timer) });
    // The address that the page was opened with is still to be read at its first choice.
    if (shown.timer >= 0) history.replaceState(null, "", addressOf(state.timer));
    shown = { ...state };
  });
  listenToPage();
  const headline = rowOfTimer(report.paragraphs.find(({ place }) => place === "verdict")?.timer ?? -1);
  update({ row: headline >= 0 ? headline : tree.rows.findIndex((row) => row.timer !== undefined) });
  followLink();
}

showWords();
showTablesOfRun();
if (tree.rows.length) startTree();
if (report.traffic) new TrafficMatrix(report.traffic);
if (report.timeline) new TimelinePlot(report.timeline);
