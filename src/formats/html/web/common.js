// @ts-check
// Elements and numbers. Text reaches the page only as text nodes and attribute
// values, never as markup.
"use strict";

/** @typedef {Node | string | null | false} Content */
/** @typedef {Record<string, string | number | boolean | null>} Attributes */

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Spells out control characters, and those that would reverse the text around them.
 * @param {string} text
 */
function legible(text) {
  return text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, (character) =>
    character < " "
      ? JSON.stringify(character).slice(1, -1)
      : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/**
 * Replaces what `element` holds.
 * @template {Element} E
 * @param {E} element
 * @param {(Content | Content[])[]} content
 */
function fill(element, ...content) {
  element.replaceChildren();
  for (const item of content.flat()) {
    if (item) element.append(typeof item === "string" ? legible(item) : item);
  }
  return element;
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes Those that are null are left out.
 */
function withAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== null) element.setAttribute(name, String(value));
  }
  return element;
}

/**
 * @param {string} name A tag, with classes as in CSS: "td.number".
 * @param {Attributes} attributes
 * @param {(Content | Content[])[]} content
 */
function el(name, attributes = {}, ...content) {
  const [tag, ...classes] = name.split(".");
  const element = withAttributes(document.createElement(tag), attributes);
  if (classes.length) element.className = classes.join(" ");
  return fill(element, ...content);
}

/**
 * @param {Content | Content[]} content
 * @param {() => void} action
 */
function linkButton(content, action) {
  const button = el("button.link", { type: "button" }, content);
  button.addEventListener("click", action);
  return button;
}

/**
 * @param {Element} element
 * @param {Partial<Record<string, () => void>>} actions By the name of the key.
 */
function onKeys(element, actions) {
  element.addEventListener("keydown", (event) => {
    const { key, altKey, ctrlKey, metaKey } = /** @type {KeyboardEvent} */ (event);
    const action = actions[key];
    if (!action || altKey || ctrlKey || metaKey) return;
    event.preventDefault();
    action();
  });
}

/**
 * A row whose first cell is its heading.
 * @param {Content | Content[]} heading
 * @param {(Content | Content[])[]} cells
 */
function rowOf(heading, ...cells) {
  const rest = cells.map((cell) => el("td", {}, cell));
  return el("tr", {}, el("th", { scope: "row" }, heading), rest);
}

/** @typedef {number | null | undefined} Amount */

/**
 * @param {Amount} value
 * @returns {value is number}
 */
function known(value) {
  return Number.isFinite(value);
}

/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/** @param {Amount} fraction */
function bar(fraction) {
  const filled = known(fraction) ? clamp(fraction, 0, 1) : 0;
  return el("span.bar", { "aria-hidden": true, style: `--filled: ${100 * filled}%` });
}

/**
 * The class that colours an efficiency. POP takes 80% as the mark of a good one.
 * @param {Amount} fraction
 */
function grade(fraction) {
  if (!known(fraction)) return "unknown";
  return fraction >= 0.8 ? "good" : fraction >= 0.6 ? "fair" : "poor";
}

const UNKNOWN = "–";
const wholeNumbers = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });

/** @param {number} count */
function grouped(count) {
  return wholeNumbers.format(count);
}

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

/**
 * Rounds as printf does, so that the page and the text agree: an exact half goes to the even digit.
 * @param {number} value
 * @param {number} decimals
 */
function fixed(value, decimals) {
  const half = /^(.*[02468])\.?50{29}$/.exec(value.toFixed(decimals + 30));
  return half ? half[1] : value.toFixed(decimals);
}

/** @param {number} value At least 0. */
function threeDigits(value) {
  if (value >= 1e7) return value.toExponential(0).replace(/\+(\d)$/, "+0$1");
  return fixed(value, value === 0 || value >= 99.95 ? 0 : value < 9.995 ? 2 : 1);
}

/**
 * As printf's %.3g, or with `padded` its %#.3g.
 * @param {number} value
 */
function significant(value, padded = false) {
  const exponential = value !== 0 && (value < 1e-4 || value >= 999.5);
  const text = exponential ? value.toExponential(2) : value.toPrecision(3);
  const [digits, power = ""] = text.split(/(?=e)/);
  const short = padded || !digits.includes(".") ? digits : digits.replace(/\.?0*$/, "");
  return short + power.replace(/(?<=[+-])(\d)$/, "0$1");
}

/** @param {Amount} seconds */
function duration(seconds) {
  if (!known(seconds)) return UNKNOWN;
  if (seconds < 5e-12) seconds = 0;
  let step = 0;
  for (; step < 3 && seconds !== 0 && seconds < 0.9995; step++) seconds *= 1000;
  return `${threeDigits(seconds)}\u00a0${["s", "ms", "us", "ns"][step]}`;
}

/** @param {number} amount */
function quantity(amount, symbol = "") {
  const plain = amount < 999.5 && (Number.isInteger(amount) || amount < 1);
  let step = 0;
  for (; step < 6 && amount >= 999.5; step++) amount /= 1000;
  const digits = plain ? significant(amount) : threeDigits(amount);
  return `${digits}\u00a0${["", ..."kMGTPE"][step]}${symbol}`.trim();
}

/** @param {number} value */
const whole = (value) => grouped(Number(fixed(value, 0)));

/**
 * Each does what sct_cell_text does in C, for a value of at least 0.
 * @type {Record<string, (value: number, symbol?: string, signed?: boolean) => string>}
 */
const FORMATS = {
  seconds: duration,
  percent: (value) => `${fixed(100 * value, 1)}%`,
  efficiency: (value, _, signed) => `${fixed(100 * value, 1)}${signed ? " points" : "%"}`,
  imbalance: (value) => (value < 99 ? `${fixed(100 * value, 0)}%` : `${fixed(value, 0)}x`),
  calls: (value) => {
    if (value >= 999999.5) return quantity(value);
    return value < 99.95 && !Number.isInteger(value) ? fixed(value, 1) : whole(value);
  },
  id: String,
  ratio: (value) => fixed(value, 2),
  amount: (value, symbol) => quantity(value, symbol),
  progress: (value) =>
    value >= 99.95 && value < 1e12 ? whole(value) : significant(value, value < 99.95),
};

/**
 * @param {Column} column
 * @param {Row} row
 * @returns {Unit}
 */
function unitOf(column, row) {
  return column.unit === "row" ? { unit: row.unit ?? "seconds", symbol: row.symbol } : column;
}

/**
 * @param {Table} table
 * @param {Row} row
 * @param {number} index Of the column.
 */
function cellText(table, row, index) {
  const [column, value] = [table.columns[index], row.cells[index]];
  if (typeof value !== "number") return value ?? "";
  const { unit, symbol } = unitOf(column, row);
  const sign = value < 0 ? "-" : value > 0 && column.signed ? "+" : "";
  return sign + FORMATS[unit](Math.abs(value), symbol, column.signed);
}
