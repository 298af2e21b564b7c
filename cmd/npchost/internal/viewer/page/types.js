// What the server sends. Points are flat lists of x, y and z, but those of a FloorInfo have no y.

/**
 * @typedef {object} Description
 * @property {number} id
 * @property {string} name
 * @property {number} radius
 * @property {boolean} [player]
 * @property {string} [behaviour]
 * @property {string} [state]
 * @property {string} [prompt]
 * @property {string} [crossing] the kind of the link that it is on
 * @property {string} [action] the name of the one under way
 * @property {number} [sight_range]
 * @property {number} [fov]
 * @property {boolean} [parked] whether it rests after a fault
 * @property {boolean} [suspended] whether the game has stopped it
 * @property {boolean} [waiting] whether its events wait because its plugin has spent its share
 */

/** @typedef {{x: number, z: number, facing: number}} Pose */

/**
 * A body is drawn at its own pose, which eases toward `goal`, the latest from the server.
 * @typedef {Pose & {about: Description, y: number, goal: Pose | null}} Body
 */

/** @typedef {{id: string, from: number[], to: number[], open?: boolean, transparent?: boolean, passable?: boolean, cover?: number, key?: string, obstacle?: boolean}} Door */
/** @typedef {{tick: number, event: string, npc?: string, name?: string, text?: string, seconds?: number, at?: number[], range?: number}} Happening */
/** @typedef {{message: string, traceback?: string[]}} Problem */
/** @typedef {Problem & {npc: string, count: number}} Fault */
/** A way to start again. @typedef {"" | "without_save" | "scene"} Start */

/**
 * @typedef {object} Status
 * @property {number} reloads
 * @property {Problem[]} [errors]
 * @property {{parts: string[], how: Start}} [need_restart]
 * @property {Fault[]} [faults] those after which an NPC is resting now
 * @property {string[]} [warnings]
 * @property {string} [code] the name of what runs
 * @property {string} [ghost] what the ghosts are of
 */

/** @typedef {{name: string, route?: number[], last?: number[]}} Plan */

/**
 * @typedef {object} Frame
 * @property {number} run
 * @property {number} tick
 * @property {number} start
 * @property {number} end
 * @property {number} queued
 * @property {number} branches
 * @property {number[][]} poses
 * @property {boolean} [full]
 * @property {import("./goal.js").GameState} [game]
 * @property {Description[]} [bodies]
 * @property {number[]} [removed]
 * @property {Door[]} [doors]
 * @property {boolean} [doors_changed]
 * @property {Marker[]} [markers] all of them, if any has changed
 * @property {Happening[]} [events]
 * @property {Problem[]} [problems]
 * @property {Plan[]} [plans]
 * @property {Record<string, number[]>} [claims]
 * @property {Status} [status]
 */

/** @typedef {{kind: string, id: string, points: number[], radius: number, facing: number}} Marker */
/** A link. One that the bake found has no id. @typedef {{id?: string, kind: string, points: number[], both_ways?: boolean, seconds: number}} Way */
/** The heights that a floor owns, and that of its ground. @typedef {{from: number, to: number, height: number}} Storey */
/** @typedef {{cells: string, heights: string, lowest: number, highest: number, walls?: number[], polygons?: number[][]}} FloorInfo */

/**
 * @typedef {object} LevelInfo
 * @property {number} run
 * @property {string} title
 * @property {number} tick_rate
 * @property {boolean} recorded
 * @property {number} recorded_end
 * @property {boolean} can_leave whether there is a scene behind the recording
 * @property {boolean} can_undo whether an earlier run is kept
 * @property {string} how_to_mend
 * @property {boolean} playback_only
 * @property {boolean} live whether a game runs the world, and the page only watches
 * @property {number} columns
 * @property {number} rows
 * @property {number} cell_size
 * @property {number[]} origin
 * @property {string} [cells] of a grid
 * @property {Storey[]} [floors] of a mesh
 * @property {Way[]} [links]
 * @property {string} [heights]
 * @property {number} lowest
 * @property {number} highest
 * @property {Problem[]} [warnings]
 */

/** @typedef {{name: string, ticks: number[], states: string[]}} Lane */
/** @typedef {{name: string, ticks: number[], points: number[]}} Ghost */
/** @typedef {{target: string, sees: boolean, verdict: string, why: string, hit?: number[]}} Answer */
/** @typedef {{npc: string, id: number, name: string, target?: string, seconds: number, elapsed: number, performed?: boolean}} Act */
/** The facts of a body, or with no name those of the world. @typedef {{of: string, facts: Record<string, unknown> | null}} FactSheet */
/** An event that an NPC was given, and whom or what it concerned. @typedef {{cause?: string, about?: string}} Cause */
/** @typedef {Cause & {tick: number, state: string, after?: Cause}} Transition */
/** @typedef {{toml: string, paste: string, later?: string}} Tuning */

/**
 * @typedef {object} Setting
 * @property {string} name
 * @property {string} type
 * @property {unknown} value
 * @property {boolean} [sense]
 * @property {number} [min]
 * @property {number} [max]
 * @property {string[]} [choices]
 * @property {string} [help]
 * @property {boolean} [tuned]
 * @property {boolean} [slow] whether a slider sets it only when let go
 */

/**
 * @typedef {object} Mind
 * @property {string} file
 * @property {string} doing
 * @property {string[]} [sequence] the line on which it waits, and then those of the callers
 * @property {Answer[]} [answers]
 * @property {unknown} memory
 * @property {Record<string, number>} timers
 * @property {Act} [action]
 * @property {FactSheet[]} facts
 * @property {number} spent
 * @property {number} peak
 * @property {number} budget
 * @property {Setting[]} settings
 * @property {Tuning} [tuning]
 * @property {Cause & {tick: number, outcome: string, why: string}} [unheeded] what it last sensed without a change of state
 * @property {{notes?: [string, string][], claim?: number[], found?: number[]}} places
 */

/** @typedef {{name: string, transitions?: Transition[], log?: {tick: number, value: string}[], mind?: Mind}} Inspection */

export {};
