// @ts-check
// The data that the C files of the folder above put into the pages. Times are seconds.
// This file is for the type checker, and is not embedded.

/**
 * @typedef {object} Spread A time, over the ranks that have it.
 * @property {number} ranks
 * @property {number} sum
 * @property {?number} mean
 * @property {?number} min
 * @property {?number} max
 * @property {number} minRank
 * @property {number} maxRank
 */

/**
 * @typedef {object} OperationFields
 * @property {string} name
 * @property {number} calls
 * @property {number} bytes
 * @property {[sizeClass: number, calls: number][]} sizes Class c ends at 2^(c-1) bytes.
 * @typedef {Spread & OperationFields} Operation
 */

/**
 * @typedef {"functions" | "sites" | "regions" | "kernels"} CodeKind
 * @typedef {object} CodeFields A function, call site, OpenMP region or kernel.
 * @property {string} name
 * @property {boolean} rest It stands for all that were too small to list.
 * @property {?string} operation Of a call site.
 * @property {?string} object
 * @property {?string} file
 * @property {number} line Or 0.
 * @property {number} calls For a function, its samples.
 * @property {number} bytes
 * @property {Partial<Record<string, number>>} [efficiency] Of a region.
 * @typedef {Spread & CodeFields} Code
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

/**
 * @typedef {object} Call
 * @property {number} seconds
 * @property {number} number
 * @property {number} rank
 * @property {number} thread Negative in the serial phase.
 * @property {string} clock The date and time of day at which it began.
 * @property {?number} at The same, from the start of the run.
 */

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
 * @typedef {object} CallHistory
 * @property {"steady" | "warm-up" | "spike" | "drift"} shape
 * @property {?string} text What is not steady, in words: "a spike: call 14 took ...".
 * @property {?number} shortest
 * @property {?number} median
 * @property {?number} p90
 * @property {?number} p99
 * @property {?number} first The longest of the ranks' first calls.
 * @property {number} shortCalls Those that are in no bin.
 * @property {Call[]} slowest
 * @property {CallBin[]} [bins] This and the series are left out where the page has no room.
 * @property {Series} [series]
 */

/**
 * @typedef {object} TimerFields
 * @property {string} name
 * @property {number} context
 * @property {number} parent An index in `timers`, or -1.
 * @property {number} depth
 * @property {number} calls
 * @property {boolean} running
 * @property {boolean} [unstopped] It runs because a stop was skipped.
 * @property {?string} maxHost
 * @property {?number} share This and the next eight are those of struct sct_figures.
 * @property {?number} self
 * @property {?number} callsPerRank
 * @property {?number} longest
 * @property {?number} balanced
 * @property {?number} imbalance
 * @property {number} slowestRank
 * @property {boolean} byUsefulTime
 * @property {boolean} waiting
 * @property {Partial<Record<string, number>>} efficiency The measured factors, by key.
 * @property {Operation[]} operations
 * @property {Partial<Record<CodeKind, Code[]>>} [code] The longest first.
 * @property {[label: string, amount: ?number, unit: string, summed: boolean][]} counters
 * @property {[label: string, text: string][]} derived
 * @property {CallHistory} [history]
 * @property {HeatMap} [timeMap]
 * @property {HeatMap} [usefulMap]
 * @typedef {Spread & TimerFields} Timer
 */

/**
 * @typedef {object} Loss
 * @property {string} cause
 * @property {string} label
 * @property {number} timer Or -1.
 * @property {?number} seconds
 * @property {string} text
 * @property {?string} advice
 */

/**
 * @typedef {object} Group
 * @property {string} title
 * @property {string} ranks
 * @property {?number} time Of its longest rank.
 * @property {?number} busy
 * @property {?number} balance
 */

/** @typedef {{label: string, unit: string, values: (?number)[]}} ScalingRow */

/**
 * @typedef {object} ReportData
 * @property {string} verdict
 * @property {Loss[]} diagnosis The headline first.
 * @property {Group[]} groups
 * @property {boolean} observed Whether operations were recorded.
 * @property {boolean} narrowed Some ranks, threads or timers were left out.
 * @property {?string} method Of the findings; null without a baseline.
 * @property {string[]} warnings
 * @property {{timer: number, excess: number, text: string}[]} findings
 * @property {string[]} throughputs
 * @property {?string} namesHint What would give names to code that has none.
 * @property {?string} program
 * @property {number} ranks
 * @property {number} threads
 * @property {number} hostCount
 * @property {?number} length What shares of the run refer to.
 * @property {boolean} complete
 * @property {boolean} nested
 * @property {[label: string, text: string][]} facts
 * @property {[key: string, text: string][]} attributes
 * @property {{text: string, ranks: number, firstRank: number}[]} notes
 * @property {{name: string, group: number}[]} contexts
 * @property {{key: string, label: string, depth: number, how: ?string}[]} factors In preorder.
 * @property {string[]} caveats What the times leave out.
 * @property {number} devices How many GPUs were measured.
 * @property {{label: string, meaning: string, value: Amount, lost: Amount}[]} deviceFactors Of the
 *   whole run. The first is the product of the others.
 * @property {number} main The timer that stands for the run, or -1.
 * @property {Timer[]} timers Depth first, context by context, the longest sibling first.
 * @property {(?string)[]} hosts By rank; empty for a large job.
 */

/**
 * @typedef {object} ScalingRun
 * @property {string} file
 * @property {number} cpus
 * @property {number} ranks
 * @property {number} threads
 * @property {?number} time
 * @property {?number} speedup
 * @property {number} ideal
 */

/**
 * @typedef {object} ScalingLimit
 * @property {string} name Its path.
 * @property {string} ownName
 * @property {number} first
 * @property {number} last
 * @property {number} lost
 * @property {?number} share
 * @property {?number} imbalance
 * @property {number} slowestRank
 */

/**
 * @typedef {object} ScalingData
 * @property {string} finding
 * @property {string} assumption
 * @property {?string} timer
 * @property {boolean} weak
 * @property {string[]} notes
 * @property {ScalingRun[]} runs Fewest CPUs first.
 * @property {{label: string, depth: number, values: (?number)[]}[]} lines In preorder.
 * @property {ScalingLimit[]} limits
 * @property {{measure: string, overall: string[], afterFirst: string[]}} [throughput]
 * @property {ScalingRow[]} operations
 * @property {ScalingRow[]} metrics
 * @property {ScalingRow[]} functions
 * @property {ScalingRow[]} sites
 * @property {ScalingRow[]} regions
 * @property {ScalingRow[]} kernels
 */
