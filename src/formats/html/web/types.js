// @ts-check
// The data that the C files of the folder above put into the page. Times are seconds.
// This file is for the type checker, and is not embedded.

/**
 * The report, as src/report/report.h and table.h describe it.
 * @typedef {{unit: string, symbol?: string}} Unit `unit` is a key of FORMATS, "text" or "row".
 * @typedef {Unit & {heading: string, help: string, signed?: boolean, chart?: string}} Column
 * @typedef {{key: string, title: string, isTree: boolean, columns: Column[], rows: Row[]}} Table
 * @typedef {{place: string, text: string, timer?: number}} Paragraph
 */

/**
 * @typedef {object} Row
 * @property {string} label
 * @property {string} [within] The label of its timer, if its own does not tell that.
 * @property {number} [timer] An index in `timers`.
 * @property {string} [marks]
 * @property {number} [depth]
 * @property {"heading" | "code"} [kind]
 * @property {string} [unit] For the columns whose unit is "row"; seconds if it is absent.
 * @property {string} [symbol]
 * @property {(number | string | null)[]} cells Empty ones at the end are left out.
 */

/** @typedef {{value: number, rank: number, thread: number, host: ?string}} Extreme */

/**
 * @typedef {object} HeatMap
 * @property {number} firstRank
 * @property {number} ranks
 * @property {number} ranksPerColumn
 * @property {number} threads
 * @property {number} threadsPerRow
 * @property {number} mean Over the threads that ran the timer.
 * @property {Extreme} high
 * @property {Extreme} low
 * @property {number} digits Of one cell.
 * @property {string} cells Row by row, each cell's place between `low` and `high` in base 64, or
 *   dots where nothing ran.
 */

/** @typedef {{seconds: number, number: number, rank: number, at: ?number}} Call */
/** @typedef {[from: number, to: number, calls: number]} CallBin */

/**
 * @typedef {object} Series Each list has one value per interval.
 * @property {number} start From the start of the run; the first interval may begin before it.
 * @property {number} interval
 * @property {(?number)[]} perCall
 * @property {(?number)[]} mean Over the ranks that ran the timer.
 * @property {(?number)[]} max
 * @property {number[]} maxRank
 */

/**
 * @typedef {object} CallHistory It is empty where the page has no room for the timer's plots.
 * @property {?string} [trend] What is not steady, in words: "a spike: call 14 took ...".
 * @property {?number} [median]
 * @property {?number} [p90]
 * @property {?number} [p99]
 * @property {?number} [first] The longest of the ranks' first calls.
 * @property {number} [shortCalls] Those that are in no bin.
 * @property {Call} [slowest]
 * @property {CallBin[]} [bins]
 * @property {Series} [series]
 */

/**
 * @typedef {object} Timer
 * @property {string} name
 * @property {number} context
 * @property {number} parent An earlier index in `timers`, or -1.
 * @property {boolean} [waiting] It holds next to no work.
 * @property {CallHistory} [history]
 * @property {HeatMap} [timeMap]
 * @property {HeatMap} [usefulMap]
 */

/**
 * @typedef {object} Run
 * @property {number} ranks
 * @property {number} program The timer "(program)", or -1.
 * @property {boolean} narrowed Some ranks, threads or timers were left out.
 * @property {boolean} overlapping Timers ran within each other, but nesting was not recorded.
 * @property {{name: string, group: number}[]} contexts
 * @property {(?string)[]} hosts By rank; empty for a large job.
 */

/** @typedef {"bytes" | "messages" | "waiting"} Measure */

/**
 * @typedef {object} TrafficCell
 * @property {number} from The number of a block.
 * @property {number} to
 * @property {?number} bytes
 * @property {?number} messages
 * @property {?number} waiting Of `to` for `from`.
 * @property {?number} [crossingBytes] The part that goes between nodes.
 * @property {?number} [crossingMessages]
 */

/** @typedef {{ranksPerBlock: number, blocks: number, cells: TrafficCell[]}} Traffic */

/**
 * @typedef {object} Bar A timer's call, or an MPI call in that timer.
 * @property {string} timer
 * @property {string} [operation]
 * @property {number} [depth] Of a timer's call, among those of its lane.
 * @property {number} at
 * @property {number} seconds
 */

/**
 * @typedef {object} Lane
 * @property {number} rank
 * @property {number} critical Its time on the critical path.
 * @property {Bar[]} bars
 */

/** @typedef {[lane: number, at: number]} Moment */
/** @typedef {[sent: Moment, received: Moment, awaited: boolean]} Arrow */

/**
 * @typedef {object} Timeline The times in its lists count from `begin`.
 * @property {number} begin From the end of MPI_Init.
 * @property {number} seconds
 * @property {Lane[]} lanes
 * @property {Arrow[]} arrows
 * @property {Moment[]} criticalPath Where each of its legs begins and ends.
 */

/**
 * @typedef {object} PageData
 * @property {string} title
 * @property {Paragraph[]} paragraphs
 * @property {Table[]} tables
 * @property {Run} run This and the timers are absent from the page of a comparison.
 * @property {Timer[]} [timers]
 * @property {Traffic} [traffic] This and the timeline are absent from a narrowed view.
 * @property {Timeline} [timeline]
 */
