// @ts-check
// The tables of the report, none of which is known by name.
"use strict";

const ROWS_AT_FIRST = 12;
const ROWS_AT_A_TIME = 400;

/**
 * @param {Table} table
 * @param {Row} row
 * @returns {(Content | Content[])[]}
 */
function cellsOf(table, row) {
  return table.columns.map((column, index) => {
    const [text, value] = [cellText(table, row, index), row.cells[index]];
    const { unit } = unitOf(column, row);
    if (typeof value !== "number") return text && el("bdi.word", {}, text);
    if (unit === "efficiency" && !column.signed) return el(`span.pill.${grade(value)}`, {}, text);
    return unit === "percent" && index === 0 ? [text, bar(value)] : text;
  });
}

/** @param {Row} row */
function labelOf({ label, marks }) {
  return [el("bdi", { title: legible(label) }, label), marks ? ` ${marks}` : null];
}

/**
 * A link that chooses a timer.
 * @param {number} timer
 * @param {Content | Content[]} content
 */
function timerLink(timer, content) {
  if (rowOfTimer(timer) < 0) return el("span", {}, content);
  const link = el("a", { href: addressOf(timer) }, content);
  link.addEventListener("click", (event) => {
    event.preventDefault();
    goToTimer(timer);
  });
  return link;
}

/**
 * @param {Table} table
 * @param {Row} row
 * @param {boolean} namesTimers
 */
function tableRow(table, row, namesTimers) {
  const within = row.within ? el("bdi", { title: legible(row.within) }, row.within) : null;
  const linked = within && row.timer !== undefined ? timerLink(row.timer, within) : within;
  const cells = [...(namesTimers ? [el("span.word", {}, linked)] : []), ...cellsOf(table, row)];
  return withAttributes(rowOf(labelOf(row), ...cells), { style: `--depth: ${row.depth ?? 0}` });
}

/**
 * A card with the first of `rows`, and a button that brings more.
 * @param {Table} table
 * @param {Row[]} rows
 */
function tableCard(table, rows) {
  const namesTimers = rows.some((row) => row.within);
  const headings = [
    el("th", { scope: "col" }, table.title),
    namesTimers && el("th.word", { scope: "col" }, "Timer"),
    ...table.columns.map(({ heading, help, unit }) =>
      el(unit === "text" ? "th.word" : "th", { scope: "col", title: legible(help) }, heading),
    ),
  ];
  const body = el("tbody");
  /** @param {number} count */
  const lengthen = (count) => {
    const added = rows
      .slice(body.children.length, body.children.length + count)
      .map((row) => tableRow(table, row, namesTimers));
    body.append(...added);
    const left = rows.length - body.children.length;
    fill(more, `Show more (${grouped(left)} left)`).hidden = !left;
    return added[0];
  };
  // The button may go, so the focus moves on to the first new row.
  const more = linkButton("", () =>
    withAttributes(lengthen(ROWS_AT_A_TIME), { tabindex: -1 }).focus(),
  );
  lengthen(rows.length > 1.5 * ROWS_AT_FIRST ? ROWS_AT_FIRST : rows.length);
  const head = el("thead", {}, el("tr", {}, headings));
  const scrolls = el("div.scrolls", {}, el("table", {}, head, body));
  return el("section.card.table", { "data-table": table.key }, chartOf(table), scrolls, more);
}

/**
 * Those after the tree that have rows of timers show what lies within the chosen one.
 * @param {Table} table
 */
function followsChoice(table) {
  const afterTree = tree.rows.length > 0 && report.tables.indexOf(table) > report.tables.indexOf(tree);
  return afterTree && table.rows.some((row) => row.timer !== undefined);
}

function showTablesOfRun() {
  let place = byId("before-tree");
  for (const table of report.tables) {
    if (table === tree) place = byId("after-tree");
    else if (!followsChoice(table)) place.append(tableCard(table, table.rows));
  }
}

function showTablesOfTimer() {
  const within = timersWithinChosen();
  const cards = report.tables.filter(followsChoice).map((table) => {
    const rows = table.rows.filter((row) => within[row.timer ?? -1]);
    // If the search finds nothing here, it is for something else, and all rows stay.
    const found = rows.filter((row) => matchesSearch(row.label));
    return rows.length > 0 && tableCard(table, found.length ? found : rows);
  });
  fill(byId("of-timer"), cards);
}
