---@meta
-- The npchost API, for the Lua language server. Units are metres, seconds and degrees.

---A place. The ground is x and z, and y is up.
---@class npchost.Point
---@field x number
---@field y? number The NPC's own height, if left out
---@field z number

---A player or an NPC, as it was when this table was made.
---@class npchost.Entity: npchost.Point
---@field id integer
---@field name string
---@field distance number On the ground, from the NPC that asks
---@field player boolean
---@field seen boolean In sight, and not only watched or nearby
---@field goal? npchost.Point Where it is walking to; only `nearby` gives it

---@class npchost.Noise: npchost.Point
---@field name string
---@field distance number How far it travelled

---@class npchost.Zone: npchost.Point
---@field radius number

---@class npchost.Post: npchost.Point
---@field facing number

---Each handler may return the name of a state to change to.
---@class npchost.Handlers
---@field enter? fun(npc: npchost.NPC, previous: string?): string?
---@field exit? fun(npc: npchost.NPC, next: string)
---@field seen? fun(npc: npchost.NPC, target: npchost.Entity): string?
---@field lost? fun(npc: npchost.NPC, target: npchost.Entity, reason: "range"|"angle"|"hidden"|"gone"): string?
---@field near? fun(npc: npchost.NPC, entity: npchost.Entity, watch: string): string?
---@field far? fun(npc: npchost.NPC, entity: npchost.Entity, watch: string): string?
---@field heard? fun(npc: npchost.NPC, noise: npchost.Noise): string?
---@field signal? fun(npc: npchost.NPC, name: string, data: any, from: npchost.Entity?): string?
---@field message? fun(npc: npchost.NPC, name: string, data: any, from: npchost.Entity?): string?
---@field arrived? fun(npc: npchost.NPC, reason: "nearest"?): string?
---@field blocked? fun(npc: npchost.NPC, reason: string): string?
---@field timer? fun(npc: npchost.NPC, name: string): string?
---@field tick? fun(npc: npchost.NPC, dt: number): string?
---@field reloaded? fun(npc: npchost.NPC, before: { state: string, memory_version: integer }): string?

---@class npchost.State: npchost.Handlers
---@field lines? string[] What it may say on entering the state

---What a script returns.
---@class npchost.Behaviour
---@field states table<string, npchost.State>
---@field initial? string May be left out when there is one state
---@field on? npchost.Handlers For events that the current state does not handle
---@field params? table<string, npchost.Param|any> Declarations, or bare defaults
---@field help? string
---@field profile? "guard"|"none"
---@field memory_version? integer
---@field abi? integer

---@class npchost.MoveOptions
---@field speed? number
---@field arrive_radius? number
---@field glide? boolean Go straight, ignoring the level
---@field seconds? number How long a glide takes
---@field ease? boolean Start and end a glide gently

---@class npchost.FollowOptions
---@field speed? number
---@field arrive_radius? number

---@class npchost.WatchOptions
---@field name? string
---@field release? number How far an entity must go for `far`
---@field at? npchost.Point Measure from here, not from the NPC
---@field tag? string Watch the entities with this tag
---@field needs_sight? boolean
---@field needs_line? boolean
---@field outlive? boolean Keep it when the state changes

---@class npchost.TimerOptions
---@field name? string
---@field outlive? boolean Keep it when the state changes
---@field repeating? boolean

---@class npchost.BodyOptions
---@field solid? boolean
---@field prompt? string|false

---@class npchost.SayOptions
---@field seconds? number

---@class npchost.NoiseOptions
---@field at? npchost.Point
---@field name? string

---@class npchost.NPC
---@field id integer
---@field name string
---@field home npchost.Point Where it was spawned
---@field home_facing number
---@field radius number
---@field state string
---@field params table<string, any> Read-only
---@field memory table<any, any> Its own data, which is saved
local NPC = {}

---@return npchost.Point
function NPC:position() end

---@return number degrees
function NPC:facing() end

---@return number seconds Since the world began
function NPC:time() end

---Returns the nearest one in sight.
---@return npchost.Entity?
function NPC:target() end

---Returns those in sight or inside a watch, nearest first.
---@return npchost.Entity[]
function NPC:perceived() end

---Returns the other NPCs that stand in a circle or are walking to it.
---@param radius number
---@param center? npchost.Point
---@return npchost.Entity[]
function NPC:nearby(radius, center) end

---@param entity npchost.Entity|integer
---@param tag string
---@return boolean
function NPC:has_tag(entity, tag) end

---@param id string?
---@return npchost.Point[]?
function NPC:path(id) end

---@param id string?
---@return npchost.Zone?
function NPC:zone(id) end

---@param id string?
---@return npchost.Post?
function NPC:post(id) end

---@return number # From 0 up to 1
function NPC:random() end

---Returns a point that the NPC can walk to.
---@param center npchost.Point
---@param radius number
---@return npchost.Point?
function NPC:random_point(center, radius) end

---@param point npchost.Point
---@return boolean
function NPC:line_of_sight(point) end

---@param point npchost.Point
---@return number? # nil when no path leads there
function NPC:path_length(point) end

---Starts a move, which ends with `arrived` or `blocked`.
---@param point npchost.Point
---@param options? npchost.MoveOptions
function NPC:move_to(point, options) end

---@param entity npchost.Entity|integer
---@param options? npchost.FollowOptions
function NPC:follow(entity, options) end

function NPC:stop() end

---@param toward npchost.Point|number A point, or a facing
function NPC:face(toward) end

---@param degrees number
---@param seconds? number
function NPC:turn(degrees, seconds) end

---Starts a watch, which sends `near` and `far`.
---@param radius number
---@param options? npchost.WatchOptions
function NPC:watch(radius, options) end

---@param name? string
function NPC:unwatch(name) end

---@param seconds number
---@param options? npchost.TimerOptions|string A string is the name
function NPC:set_timer(seconds, options) end

---@param name? string
function NPC:cancel_timer(name) end

---@param options npchost.BodyOptions
function NPC:set_body(options) end

---@param text string
---@param options? npchost.SayOptions
function NPC:say(text, options) end

---@param range number
---@param options? npchost.NoiseOptions
function NPC:noise(range, options) end

---Gives other NPCs a `message` on the next tick.
---@param to "squad"|{ squad: string }|{ name: string }|{ tag: string }
---@param name string
---@param data? any
function NPC:send(to, name, data) end

---Tells the game something.
---@param name string
---@param data? any
function NPC:emit(name, data) end

---@param ... any
function NPC:log(...) end

npchost = {}

---Returns the distance on the ground.
---@param a npchost.Point
---@param b npchost.Point
---@return number
function npchost.distance(a, b) end

---Returns the facing that looks from one point to another.
---@param from npchost.Point
---@param to npchost.Point
---@return number
function npchost.bearing(from, to) end

---@param point npchost.Point
---@param degrees number
---@param distance number
---@return npchost.Point
function npchost.offset(point, degrees, distance) end

---A parameter's declaration, and the options of its constructor.
---@class npchost.Param
---@field default? any
---@field min? number Of a number, or of each coordinate of a point
---@field max? number The same, or a string's bytes
---@field help? string
---@field required? boolean
---@field of? string The type of a list's items or a table's values
---@field choices? string[]

npchost.param = {}

---@param default number?
---@param options? npchost.Param
---@return npchost.Param
function npchost.param.number(default, options) end

---@param default integer?
---@param options? npchost.Param
---@return npchost.Param
function npchost.param.integer(default, options) end

---@param default number?
---@param min number
---@param max number
---@param options? npchost.Param
---@return npchost.Param
function npchost.param.range(default, min, max, options) end

---@param default boolean?
---@param options? npchost.Param
---@return npchost.Param
function npchost.param.boolean(default, options) end

---@param default string?
---@param options? npchost.Param
---@return npchost.Param
function npchost.param.string(default, options) end

---@param default string?
---@param choices string[]
---@param options? npchost.Param
---@return npchost.Param
function npchost.param.choice(default, choices, options) end

---@param default npchost.Point?
---@param options? npchost.Param
---@return npchost.Param
function npchost.param.point(default, options) end

---@param default any[]?
---@param options? npchost.Param
---@return npchost.Param
function npchost.param.list(default, options) end

---@param default table<string, any>?
---@param options? npchost.Param
---@return npchost.Param
function npchost.param.table(default, options) end

---@param options? npchost.Param
---@return npchost.Param
function npchost.param.path(options) end

---@param options? npchost.Param
---@return npchost.Param
function npchost.param.zone(options) end

---@param options? npchost.Param
---@return npchost.Param
function npchost.param.post(options) end

---@param type string Such as "number" or "path"
---@param options? npchost.Param
---@return npchost.Param
function npchost.param.required(type, options) end
