// @ts-check
// Shapes and axes, for the plots.
"use strict";

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {(Content | Content[])[]} content
 */
function svg(tag, attributes, ...content) {
  const shape = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return fill(withAttributes(shape, attributes), ...content);
}

/**
 * A logarithmic axis that covers `values`.
 * @param {number[]} values
 * @param {number} start
 * @param {number} end
 * @returns {(value: number) => number}
 */
function logScale(values, start, end) {
  const least = Math.min(...values);
  const span = Math.log(Math.max(...values) / least) || 1;
  return (value) => start + ((end - start) * Math.log(value / least)) / span;
}

/**
 * Those of the ascending `values` whose labels keep `room` between them.
 * @param {number[]} values
 * @param {(value: number) => number} scale
 * @param {number} room
 */
function spacedTicks(values, scale, room) {
  let last = Infinity;
  return values.filter((value) => {
    if (Math.abs(scale(value) - last) < room) return false;
    last = scale(value);
    return true;
  });
}

/**
 * About `count` round values from `least` to `most`.
 * @param {number} least
 * @param {number} most
 * @param {number} count
 */
function roundTicks(least, most, count) {
  const rough = (most - least) / count;
  if (!(rough > 0)) return [least];
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.ceil(least / step);
  const length = Math.floor(most / step) - first + 1;
  return Array.from({ length }, (_, at) => (first + at) * step || 0);
}

const NARROWEST_PLOT = 200;

/**
 * The width to draw a plot to. A hidden frame has none, so there is a least one.
 * @param {string} id Of the element that holds the plot.
 */
function plotWidth(id) {
  return Math.max(byId(id).clientWidth, NARROWEST_PLOT);
}

/**
 * Plots are drawn to their width, so that their text keeps its size.
 * @param {() => void} redraw
 */
function onNewWidth(redraw) {
  let drawnWidth = window.innerWidth;
  window.addEventListener("resize", () => {
    if (drawnWidth !== window.innerWidth) redraw();
    drawnWidth = window.innerWidth;
  });
}

/**
 * A mouse moves over a plot, but a finger only comes down on it.
 * @param {HTMLElement} element
 * @param {(event: PointerEvent) => void} point
 */
function onPointer(element, point) {
  element.addEventListener("pointermove", point);
  element.addEventListener("pointerdown", point);
}
