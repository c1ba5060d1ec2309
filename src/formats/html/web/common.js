// @ts-check
// Elements and numbers, for both pages. Text reaches a page only as text nodes and attribute
// values, never as markup.
"use strict";

/** @typedef {Node | string | null | false} Content */
/** @typedef {Record<string, string | number | boolean | null>} Attributes */

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

function pageData() {
  return JSON.parse(byId("data").textContent ?? "");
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
 * @param {string[]} headings
 * @param {HTMLElement[]} rows
 */
function tableOf(headings, rows) {
  const cells = headings.map((text) => el("th", { scope: "col" }, text));
  return el("table", {}, el("thead", {}, el("tr", {}, cells)), el("tbody", {}, rows));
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

/** @param {number} value */
function threeDigits(value) {
  const size = Math.abs(value);
  if (size >= 999.5 || size === 0) return grouped(Number(fixed(value, 0)));
  if (size < 0.9995) return value.toPrecision(3);
  return fixed(value, size < 9.995 ? 2 : size < 99.95 ? 1 : 0);
}

/** @param {Amount} seconds */
function duration(seconds) {
  if (!known(seconds)) return UNKNOWN;
  let step = 0;
  for (; step < 3 && seconds !== 0 && Math.abs(seconds) < 0.9995; step++) seconds *= 1000;
  return `${threeDigits(seconds)}\u00a0${["s", "ms", "µs", "ns"][step]}`;
}

/** @param {Amount} amount */
function quantity(amount, unit = "") {
  if (!known(amount)) return UNKNOWN;
  let step = 0;
  for (; step < 6 && Math.abs(amount) >= 999.5; step++) amount /= 1000;
  const digits = !step && Number.isInteger(amount) ? String(amount) : threeDigits(amount);
  return `${digits}\u00a0${["", ..."kMGTPE"][step]}${unit}`.trim();
}

/** @type {(amount: Amount, unit: string) => string} */
const inUnit = (amount, unit) => (unit === "s" ? duration(amount) : quantity(amount, unit));

/** @param {Amount} fraction */
function percent(fraction) {
  return known(fraction) ? `${fixed(100 * fraction, 1)}%` : UNKNOWN;
}

/** @param {Amount} ratio */
function times(ratio) {
  return known(ratio) ? `${fixed(ratio, 2)}×` : UNKNOWN;
}
