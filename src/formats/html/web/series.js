// @ts-check
// The chosen timer over the run. A timer that fills the run has the same time in every interval,
// so it is the time per call that tells a warm-up, a spike and a drift apart.
"use strict";

const SERIES = { left: 56, right: 20, top: 20, bottom: 22 };

/** Two plots on one time axis, with a cursor that reads out an interval of both. */
class SeriesPlots {
  /**
   * @param {Series} series
   * @param {?Call} slowest
   * @param {number} width
   */
  constructor(series, slowest, width) {
    this.series = series;
    this.width = width;
    this.count = series.mean.length;
    this.readout = el("p.hint", { id: "interval", "aria-live": "polite" });
    /** @type {Element[]} */
    this.cursors = [];
    this.cursor = 0;
    const several = run.ranks > 1;
    this.element = el(
      "div",
      { tabindex: 0, role: "group", "aria-label": "Over the run. The arrow keys move in time." },
      el("h4", {}, "Time per call"),
      this.plot("per-call", 150, series.perCall, null, slowest),
      el(
        "h4",
        {},
        `Time in each interval of ${duration(series.interval)}`,
        several && el("span.legend", {}, el("span.swatch"), "mean of the ranks"),
        several && el("span.legend", {}, el("span.swatch.line"), "slowest rank"),
      ),
      this.plot("per-interval", 110, series.mean, several ? series.max : null, null),
      el("p.axis", {}, "Time into the run"),
      this.readout,
    );
    this.listen();
    this.point(series.perCall.indexOf(largest(series.perCall.map((value) => value ?? NaN))));
  }

  listen() {
    onKeys(this.element, {
      ArrowLeft: () => this.point(this.cursor - 1),
      ArrowRight: () => this.point(this.cursor + 1),
      Home: () => this.point(0),
      End: () => this.point(this.count - 1),
    });
    onPointer(this.element, ({ clientX }) => {
      const box = this.element.getBoundingClientRect();
      const x = ((clientX - box.left) * this.width) / box.width;
      this.point(Math.floor((x - this.x(0)) / (this.x(1) - this.x(0))));
    });
  }

  /** @param {number} position In intervals. */
  x(position) {
    return SERIES.left + ((this.width - SERIES.left - SERIES.right) * position) / this.count;
  }

  /** @param {number} seconds Into the run. */
  xOfTime(seconds) {
    return this.x(clamp((seconds - this.series.start) / this.series.interval, 0, this.count));
  }

  /**
   * @param {string} id
   * @param {number} height
   * @param {(?number)[]} bars
   * @param {?(?number)[]} line
   * @param {?Call} call To point at.
   */
  plot(id, height, bars, line, call) {
    const { start, interval } = this.series;
    const foot = height - SERIES.bottom;
    const most = Math.max(...[...bars, ...(line ?? [])].map((value) => value ?? 0)) || 1;
    const y = (/** @type {?number} */ value) => foot - ((foot - SERIES.top) * (value ?? 0)) / most;
    const steps = (/** @type {(?number)[]} */ values) =>
      values.map((value, at) => `${this.x(at)},${y(value)} ${this.x(at + 1)},${y(value)}`).join(" ");
    const [left, right] = [this.x(0), this.x(this.count)];
    const moments = roundTicks(Math.max(start, 0), start + this.count * interval, this.width / 90);
    const cursor = svg("rect", { class: "cursor", y: SERIES.top, height: foot - SERIES.top });
    this.cursors.push(withAttributes(cursor, { width: this.x(1) - left }));
    return svg(
      "svg",
      { id, class: "plot", viewBox: `0 0 ${this.width} ${height}`, "aria-hidden": true },
      roundTicks(0, most, (foot - SERIES.top) / 22).flatMap((level) => [
        svg("line", { class: "grid", x1: left, x2: right, y1: y(level), y2: y(level) }),
        svg("text", { class: "end", x: left - 6, y: y(level) + 4 }, tickLabel(level)),
      ]),
      moments.map((at) => svg("text", { x: this.xOfTime(at), y: height - 5 }, tickLabel(at))),
      svg("polygon", { class: "filled", points: `${left},${foot} ${steps(bars)} ${right},${foot}` }),
      line && svg("polyline", { class: "highest", points: steps(line) }),
      cursor,
      call && this.flag(call),
    );
  }

  /** @param {Call} call */
  flag({ at, seconds, number, rank }) {
    if (!known(at)) return null;
    const [from, to] = [this.xOfTime(at), this.xOfTime(at + seconds)];
    const text = `slowest: call ${grouped(number)}${run.ranks > 1 ? ` on rank ${rank}` : ""}: ${duration(seconds)}`;
    const x = clamp((from + to) / 2, 3.6 * text.length, this.width - 3.6 * text.length);
    const y = SERIES.top - 3;
    return svg(
      "g",
      {},
      svg("line", { class: "highest", x1: from - 1, x2: to + 1, y1: y, y2: y }),
      svg("text", { class: "label", x, y: y - 6 }, text),
    );
  }

  /** @param {number} position */
  point(position) {
    const at = (this.cursor = clamp(position, 0, this.count - 1));
    for (const cursor of this.cursors) withAttributes(cursor, { x: this.x(at) });
    const { start, interval, perCall, mean, max, maxRank } = this.series;
    const facts = [
      known(perCall[at]) && `${duration(perCall[at])} per call`,
      run.ranks > 1
        ? `mean ${duration(mean[at])}, rank ${maxRank[at]} the slowest with ${duration(max[at])}`
        : `${duration(mean[at])} in the timer`,
    ];
    fill(
      this.readout,
      `At ${duration(Math.max(start + at * interval, 0))} into the run: `,
      mean[at] ? facts.filter(Boolean).join("; ") : "not running",
    );
  }
}

function showSeries() {
  const { history } = timers[state.timer];
  if (!history) return;
  const { trend, series, slowest = null, bins } = history;
  fill(byId("trend"), trend ? `This timer has ${trend}.` : null);
  const why = bins
    ? "No time was recorded over the run."
    : "To stay small, the page has plots only for the longest timers. The JSON profile has all.";
  fill(
    byId("series"),
    series ? new SeriesPlots(series, slowest, plotWidth("series")).element : el("p.hint", {}, why),
  );
}
