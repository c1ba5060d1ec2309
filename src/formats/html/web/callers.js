// @ts-check
// Every place in the tree at which the chosen function or operation stands.
"use strict";

const CALLERS_NAMED = 3;

/**
 * Its label without the line, which differs from caller to caller.
 * @param {Row} row
 */
function functionOf({ label }) {
  return label.replace(/ \([^()]*:\d+\)$/, "");
}

/** @param {number} index */
function callersOf(index) {
  const labels = [];
  for (let at = rowParents[index]; at >= 0 && labels.length < CALLERS_NAMED; at = rowParents[at]) {
    labels.push(tree.rows[at].label);
  }
  return labels.join(" ‹ ");
}

function showCallers() {
  const chosen = tree.rows[state.row];
  const name = functionOf(chosen);
  const rows = tree.rows
    .flatMap((row, index) =>
      chosen.kind === "code" && row.kind === "code" && functionOf(row) === name
        ? { ...row, label: callersOf(index), depth: 0 }
        : [],
    )
    .sort((a, b) => Number(b.cells[0]) - Number(a.cells[0]));
  const table = { ...tree, key: "callers", title: `Callers of ${name}` };
  fill(byId("callers"), rows.length > 0 && tableCard(table, rows));
}
