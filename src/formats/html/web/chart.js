// @ts-check
// A table as a chart of one column against another, beside its ideal.
"use strict";

const CHART = { width: 460, height: 280, left: 52, right: 24, top: 22, bottom: 46 };

/**
 * Null unless the table has marked columns for it.
 * @param {Table} table
 */
function chartOf(table) {
  const { width, height, left, right, top, bottom } = CHART;
  const [across, up, ideal] = ["x", "y", "ideal"].map((role) =>
    table.columns.findIndex((column) => column.chart === role),
  );
  if (up < 0) return null;
  const runs = table.rows.map((row) => ({
    x: Number(row.cells[across]),
    y: Number(row.cells[up]),
    ideal: Number(row.cells[ideal]),
    text: cellText(table, row, up),
  }));
  const points = runs.filter((point) => point.y > 0);
  const heights = [...runs.map((point) => point.ideal), ...points.map((point) => point.y)];
  const places = [...new Set(runs.map((point) => point.x))];
  // Runs tend to double, and on logarithmic axes the ideal is a straight line all the same.
  const x = logScale(places, left + 16, width - right);
  const y = logScale(heights, height - bottom - 24, top);
  const levels = Array.from({ length: 48 }, (_, power) => 2 ** (power - 8)).filter(
    (level) => level >= Math.min(...heights) && level <= Math.max(...heights),
  );
  const labelled = spacedTicks(places, x, 44);
  const last = runs[runs.length - 1];
  const title = `${table.columns[up].heading} by ${table.columns[across].heading}`;
  return svg(
    "svg",
    { class: "plot chart", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": title },
    spacedTicks(levels, y, 24).flatMap((level) => [
      svg("line", { class: "grid", x1: left, x2: width - right, y1: y(level), y2: y(level) }),
      svg("text", { class: "end", x: left - 6, y: y(level) + 4 }, `${level}×`),
    ]),
    labelled.map((place) => svg("text", { x: x(place), y: height - bottom + 18 }, grouped(place))),
    svg("text", { x: (left + width - right) / 2, y: height - 6 }, title),
    svg("polyline", {
      class: "ideal",
      points: runs.map((point) => `${x(point.x)},${y(point.ideal)}`).join(" "),
    }),
    svg("text", { class: "end", x: x(last.x) - 14, y: y(last.ideal) - 4 }, "ideal"),
    svg("polyline", {
      class: "measured",
      points: points.map((point) => `${x(point.x)},${y(point.y)}`).join(" "),
    }),
    points.flatMap((point) => [
      svg("circle", { cx: x(point.x), cy: y(point.y), r: 4.5 }),
      labelled.includes(point.x) &&
        svg("text", { class: "value", x: x(point.x), y: y(point.y) + 20 }, point.text),
    ]),
  );
}
