// @ts-check
// Who talks to whom: a matrix with a row for each sender and a column for each receiver.
"use strict";

const MATRIX = { left: 64, right: 16, top: 40, most: 512, widestCell: 60, labelledCell: 54 };

/** @type {Record<Measure, (value: number) => string>} */
const MEASURES = {
  bytes: (bytes) => quantity(bytes, "B"),
  messages: (messages) => FORMATS.calls(messages),
  waiting: duration,
};

class TrafficMatrix {
  /** @param {Traffic} traffic */
  constructor(traffic) {
    this.traffic = traffic;
    this.choice = /** @type {HTMLSelectElement} */ (byId("measure"));
    for (const option of this.choice.options) {
      option.disabled = !traffic.cells.some((cell) => cell[/** @type {Measure} */ (option.value)]);
    }
    this.choice.selectedIndex = [...this.choice.options].findIndex(({ disabled }) => !disabled);
    this.cursor = svg("rect", { class: "pointed" });
    this.from = this.to = this.side = 0;
    byId("traffic").hidden = this.choice.selectedIndex < 0;
    if (byId("traffic").hidden) return;
    this.listen();
    this.draw();
  }

  listen() {
    this.choice.addEventListener("change", () => this.draw());
    onNewWidth(() => this.draw());
    onKeys(byId("matrix"), {
      ArrowUp: () => this.point(this.from - 1, this.to),
      ArrowDown: () => this.point(this.from + 1, this.to),
      ArrowLeft: () => this.point(this.from, this.to - 1),
      ArrowRight: () => this.point(this.from, this.to + 1),
    });
    onPointer(byId("matrix"), ({ offsetX, offsetY }) => {
      const [row, column] = [offsetY - MATRIX.top, offsetX - MATRIX.left];
      this.point(Math.floor(row / this.side), Math.floor(column / this.side));
    });
  }

  /** @type {(from: number, to: number) => {x: number, y: number, width: number, height: number}} */
  box(from, to) {
    const [x, y] = [MATRIX.left + to * this.side, MATRIX.top + from * this.side];
    const width = this.side > 12 ? this.side - 1 : this.side;
    return { x, y, width, height: width };
  }

  draw() {
    const { blocks, ranksPerBlock, cells } = this.traffic;
    const { left, right, top } = MATRIX;
    const measure = /** @type {Measure} */ (this.choice.value);
    const room = Math.min(plotWidth("matrix") - left - right, MATRIX.most);
    const side = (this.side = clamp(Math.floor(room / blocks), 2, MATRIX.widestCell));
    const [size, middle] = [side * blocks, (side * blocks) / 2];
    const values = cells.map((cell) => cell[measure] ?? 0);
    const most = largest(values);
    const patches = cells.flatMap(({ from, to }, at) => {
      if (!values[at]) return [];
      const box = this.box(from, to);
      const text = side >= MATRIX.labelledCell && MEASURES[measure](values[at]);
      return [
        svg("rect", { class: "patch", style: `--heat: ${(values[at] / most).toFixed(2)}`, ...box }),
        text && svg("text", { class: "label", x: box.x + side / 2, y: box.y + side / 2 + 4 }, text),
      ];
    });
    const centre = (/** @type {number} */ block) => (block + 0.5) * side;
    const tickRoom = 8 + 8 * String(run.ranks).length;
    const step = 2 ** Math.max(0, Math.ceil(Math.log2(tickRoom / side)));
    const labelled = [...Array(blocks).keys()].filter((block) => block % step === 0);
    const ticks = labelled.flatMap((block) => {
      const rank = String(block * ranksPerBlock);
      return [
        svg("text", { x: left + centre(block), y: top - 6 }, rank),
        svg("text", { class: "end", x: left - 6, y: top + centre(block) + 4 }, rank),
      ];
    });
    const titles =
      measure === "waiting" ? ["Awaited rank", "Waiting rank"] : ["Sender", "Receiver"];
    const plot = svg(
      "svg",
      { class: "plot", width: left + size + right, height: top + size, "aria-hidden": true },
      svg("text", { transform: `translate(12 ${top + middle}) rotate(-90)` }, titles[0]),
      svg("text", { x: left + middle, y: 12 }, titles[1]),
      svg("rect", { class: "empty", x: left, y: top, width: size, height: size }),
      ticks,
      patches,
      this.cursor,
    );
    fill(byId("matrix"), plot);
    fill(byId("traffic-scale"), "0", el("span.ramp"), MEASURES[measure](most));
    fill(byId("blocks"), ranksPerBlock > 1 && `A row or column is ${ranksPerBlock} ranks.`);
    const { from, to } = cells[values.indexOf(most)];
    this.point(from, to);
  }

  /** @param {number} block */
  ranksOf(block) {
    const { ranksPerBlock } = this.traffic;
    const first = block * ranksPerBlock;
    return spanOf("rank", first, Math.min(first + ranksPerBlock, run.ranks) - 1);
  }

  /** @type {(row: number, column: number) => void} */
  point(row, column) {
    const { blocks, cells } = this.traffic;
    [this.from, this.to] = [clamp(row, 0, blocks - 1), clamp(column, 0, blocks - 1)];
    withAttributes(this.cursor, this.box(this.from, this.to));
    const cell = cells.find(({ from, to }) => from === this.from && to === this.to);
    const [sender, receiver] = [this.ranksOf(this.from), this.ranksOf(this.to)];
    /** @type {(messages: Amount, bytes: Amount) => string} */
    const sent = (messages, bytes) =>
      `${counted(messages ?? 0, "message")} with ${MEASURES.bytes(bytes ?? 0)}`;
    const facts = [
      cell?.messages ? sent(cell.messages, cell.bytes) : "no messages",
      cell?.crossingMessages && `between nodes ${sent(cell.crossingMessages, cell.crossingBytes)}`,
      cell?.waiting && `${receiver} waited ${duration(cell.waiting)} for ${sender}`,
    ];
    fill(byId("cell"), `From ${sender} to ${receiver}: ${facts.filter(Boolean).join("; ")}.`);
  }
}
