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
---@field facing number Where it looked when it was last perceived, in degrees
---@field radius number Of its body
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
---@field id string
---@field tags string[]
---@field data any
---@field capacity integer
---@field free integer How many of its places nobody has claimed

---What `find_points` gives: a post if it was given a tag, and otherwise a point with a `distance`.
---@class npchost.Place: npchost.Post
---@field distance number How far the NPC would walk

-- Begin generated handlers: edit abi/internal/description.

---Each handler may return the name of a state to change to.
---@class npchost.Handlers
---@field enter? fun(npc: npchost.NPC, previous: string?): string?
---@field exit? fun(npc: npchost.NPC, next: string): string?
---@field lost? fun(npc: npchost.NPC, target: npchost.Entity, reason: "range"|"angle"|"hidden"|"gone"): string?
---@field seen? fun(npc: npchost.NPC, target: npchost.Entity): string?
---@field far? fun(npc: npchost.NPC, entity: npchost.Entity, watch: string): string?
---@field near? fun(npc: npchost.NPC, entity: npchost.Entity, watch: string): string?
---@field heard? fun(npc: npchost.NPC, noise: npchost.Noise): string?
---@field signal? fun(npc: npchost.NPC, name: string, data: any, from: npchost.Entity?): string?
---@field message? fun(npc: npchost.NPC, name: string, data: any, from: npchost.Entity?): string?
---@field arrived? fun(npc: npchost.NPC, reason: "nearest"?): string?
---@field blocked? fun(npc: npchost.NPC, reason: string): string?
---@field timer? fun(npc: npchost.NPC, name: string): string?
---@field tick? fun(npc: npchost.NPC, dt: number): string?
---@field reloaded? fun(npc: npchost.NPC, before: { state: string, memory_version: integer }): string?
---@field changed? fun(npc: npchost.NPC, key: string, value: any): string?
---@field acted? fun(npc: npchost.NPC, name: string, succeeded: boolean): string?

-- End generated handlers.

---@alias npchost.WatchHandler fun(npc: npchost.NPC, entity: npchost.Entity, watch: string): string?

---Handlers by name, which go before the general ones and take the same arguments.
---@class npchost.Named
---@field signals? table<string, fun(npc: npchost.NPC, name: string, data: any, from: npchost.Entity?): string?>
---@field messages? table<string, fun(npc: npchost.NPC, name: string, data: any, from: npchost.Entity?): string?>
---@field timers? table<string, fun(npc: npchost.NPC, name: string): string?>
---@field watches? table<string, function|{ near: npchost.WatchHandler?, far: npchost.WatchHandler?, changed: function? }> A bare function is for `near`, or for a fact's `changed`

---@class npchost.State: npchost.Handlers, npchost.Named
---@field run? fun(npc: npchost.NPC): string? Starts after `enter`, and may wait with `walk`, `wait`, `wait_for` and `perform`
---@field lines? string[] What it may say on entering the state

---What a script returns.
---@class npchost.Behaviour: npchost.Named
---@field states table<string, npchost.State>
---@field initial? string May be left out when there is one state
---@field on? npchost.Handlers For events that the current state does not handle
---@field params? table<string, npchost.Param|any> Declarations, or bare defaults
---@field help? string
---@field profile? "guard"|"none"
---@field memory_version? integer
---@field opens_doors? boolean The default for its NPCs
---@field abi? integer

---@class npchost.Replacement: npchost.Named
---@field states? table<string, npchost.State>
---@field on? npchost.Handlers

---What `npchost.extend` adds to a behaviour.
---@class npchost.Extension: npchost.Replacement
---@field replace? npchost.Replacement Handlers and lines that stand in place of the base's
---@field params? table<string, npchost.Param|any> New parameters, or new defaults for the base's
---@field initial? string
---@field help? string
---@field profile? "guard"|"none"
---@field memory_version? integer
---@field opens_doors? boolean The default for its NPCs
---@field abi? integer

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

-- Begin generated methods: edit abi/internal/description.

--- Returns the seconds since the world began.
---@return number
function NPC:time() end

--- Returns the entities in sight or inside a watch, nearest first and ties by id.
---@return npchost.Entity[]
function NPC:perceived() end

--- Reports whether an entity has a tag.
---@param entity npchost.Entity|integer|npchost.NPC
---@param tag string
---@return boolean
function NPC:has_tag(entity, tag) end

--- Returns a fact of the world, or of an entity. The entity must be the NPC itself, someone whom it perceives,
--- or the sender of this signal or message. Anyone else's fact is nil, and so is one that is not set.
---@param key string
---@param entity? npchost.Entity|integer|npchost.NPC
---@return any
function NPC:fact(key, entity) end

--- Returns the next number of the NPC's own stream, from 0 up to 1.
---@return number
function NPC:random() end

--- Returns a point in a circle that the NPC can walk to and back from, if it finds one. The walk between the
--- centre and the point is no longer than the radius either.
---@param center npchost.Point
---@param radius number
---@return npchost.Point?
function NPC:random_point(center, radius) end

--- Reports whether nothing hides a body that stands at a point, whatever the range and the cone.
---@param point npchost.Point
---@return boolean
function NPC:line_of_sight(point) end

--- Returns how far the NPC would walk to a point, if it can get there.
---@param point npchost.Point
---@return number?
function NPC:path_length(point) end

--- Returns where it stands.
---@return npchost.Point
function NPC:position() end

--- Returns where it looks, in degrees.
---@return number
function NPC:facing() end

--- Returns the nearest entity in sight, if there is one. Of two equally near it gives the one with the lower
--- id.
---@return npchost.Entity?
function NPC:target() end

--- Returns an entity as it is now, or nil if that one is not in sight. It costs less than a search of
--- `perceived`.
---@param entity npchost.Entity|integer|nil An entity or its id. For nil it gives nil
---@return npchost.Entity?
function NPC:in_sight(entity) end

--- Returns the other NPCs that stand in a circle or are walking to it, with their goals, nearest first. It
--- never gives players, or the goal of an NPC that follows someone.
---@param radius number
---@param center? npchost.Point Where it stands, if left out
---@return npchost.Entity[]
function NPC:nearby(radius, center) end

--- Returns how many NPCs `nearby` would give, and stops counting at `most`. In a crowd it costs far less than
--- `nearby`.
---@param radius number
---@param center? npchost.Point
---@param most? integer Where to stop counting
---@return integer
function NPC:count_nearby(radius, center, most) end

--- Returns a path as a read-only list of points, or nil for a nil or unknown id.
---@param id string?
---@return npchost.Point[]?
function NPC:path(id) end

--- Returns a zone in the same way, as a point with a `radius`.
---@param id string?
---@return npchost.Zone?
function NPC:zone(id) end

--- Returns a post in the same way, as a point with a `facing`. It also has an `id`, `tags`, `data`, a
--- `capacity`, and `free`, its count of free places.
---@param id string?
---@return npchost.Post?
function NPC:post(id) end

---@class npchost.SearchOptions
---@field radius? number How far from the centre to look. 0 means 10 m, or for posts the whole level
---@field center? npchost.Point Where to look, on that point's floor, in place of round the NPC
---@field hidden_from? npchost.Point Only places where someone who stands here could not see the NPC
---@field visible_from? npchost.Point Only places where someone who stands here could see the NPC
---@field height? number How high above a place those looks aim. 0 means the NPC's `body_height`
---@field away_from? npchost.Point What distance is kept from. By default it is `hidden_from`, or else `visible_from`, or else the centre
---@field min_distance? number The least distance from `away_from`
---@field max_distance? number The greatest distance from `away_from`. 0 means any
---@field max_walk? number The longest walk. 0 means the walk to the centre and twice the radius, or for posts any
---@field tag? string Find the posts with this tag and a free place, in place of points on the ground
---@field order? "walk"|"near"|"far"|"random" Which come first: `walk`, the default, for the shortest walk, `near` the centre, `far` from `away_from`, or `random`
---@field count? integer How many to give at most, up to 64. 0 means 4 points or 32 posts
---@field spacing? number The least distance between any two of them

--- Returns places that the NPC can walk to and back from, best first: points on the ground, or with a tag the
--- posts that have a free place.
---@param options? npchost.SearchOptions
---@return npchost.Place[]
function NPC:find_points(options) end

---@class npchost.MoveOptions
---@field speed? number In metres a second. 0 means the default, 2.2
---@field arrive_radius? number How near is near enough, by default 0. A follower waits at this distance
---@field glide? boolean Go straight to the point, ignoring the level. A follow does not glide
---@field seconds? number How long a glide takes, in place of a speed. It takes at least one tick
---@field ease? boolean Start and end a glide gently
---@field returnable? boolean Take no drop or link that it could not come back from. A move then ends as `blocked`, for `no_return`, and a follower waits
---@field face? npchost.Point|npchost.Entity|integer What to look at on the way, in place of where it walks

--- Walks to a goal, and ends with exactly one `arrived` or `blocked`. It goes by path to within the arrival
--- radius, and never overshoots. It replaces the current move and turn, and drops the old move's queued
--- arrival. Asking again for the same goal changes only the options. A glide goes straight in three
--- dimensions, ignores the level, and does not turn. If the game places or shoves a gliding NPC, it glides on
--- from there and ends when it would have.
---@param goal npchost.Point
---@param options? npchost.MoveOptions
function NPC:move_to(goal, options) end

---@class npchost.FollowOptions
---@field speed? number In metres a second. 0 means the default, 2.2
---@field arrive_radius? number How near is near enough, by default 0. A follower waits at this distance
---@field returnable? boolean Take no drop or link that it could not come back from. A move then ends as `blocked`, for `no_return`, and a follower waits
---@field face? npchost.Point|npchost.Entity|integer What to look at on the way, in place of where it walks

--- Keeps up with an entity that the NPC perceives. It waits at the arrival radius, facing the entity. It walks
--- straight when it can, and otherwise plans twice a second, or less often from far off. It does not end while
--- the entity is perceived, even with no way there. Once the entity is not perceived, it becomes a move to the
--- last known place. Following one that is not perceived at the start is `blocked`.
---@param entity npchost.Entity|integer
---@param options? npchost.FollowOptions
function NPC:follow(entity, options) end

--- Ends the move and any turn, with no event.
function NPC:stop() end

--- Turns by an angle, spread evenly over some seconds, or at the body's own rate if that is 0. It waits for a
--- move to end, and a new move cancels it.
---@param degrees number
---@param seconds? number
function NPC:turn(degrees, seconds) end

--- Ends a watch, with no event.
---@param name? string
function NPC:unwatch(name) end

--- Ends a timer, with no event, even if it is due on this tick. A restart does so too.
---@param name? string
function NPC:cancel_timer(name) end

---@class npchost.ActOptions
---@field seconds? number How long it takes, by default 1. It takes at least one tick
---@field target? npchost.Entity|integer Whom it is aimed at, for the game to know
---@field data? any

--- Starts an action, which ends with one `acted` after its seconds, or when the game says if the game performs
--- it. Another action or a change of state cancels it, with no event.
---@param name string
---@param options? npchost.ActOptions
function NPC:act(name, options) end

--- Opens or closes the door with an id. It starts the action `door`, and the door changes when that ends. It
--- fails unless the door is within 1.5 m and the NPC can open it. It fails on an obstacle.
---@param id string
---@param open boolean
function NPC:set_door(id, open) end

---@class npchost.FactOptions
---@field world? boolean Set the world's fact, which must be one of `shared_facts`, and not the NPC's own

--- Sets one of the NPC's own facts, or one of the world's that the game shares. Nil takes the fact away.
---@param key string
---@param value? any
---@param options? npchost.FactOptions
function NPC:set_fact(key, value, options) end

---@class npchost.WatchFactOptions
---@field own? boolean Watch the NPC's own fact, and not the world's
---@field outlive? boolean Keep the watch when the state changes

--- Starts or replaces the watch whose name is the key. Each later change of that fact of the world, or of the
--- NPC's own, comes as `changed`.
---@param key string
---@param options? npchost.WatchFactOptions
function NPC:watch_fact(key, options) end

---@class npchost.SayOptions
---@field seconds? number

--- Shows a line for some seconds, or for the game's own time if that is 0.
---@param text string
---@param options? npchost.SayOptions
function NPC:say(text, options) end

--- Gives a `message` on the next tick to a squad, a name or a tag, never to the sender.
---@param to "squad"|{ squad: string }|{ name: string }|{ tag: string }
---@param name string
---@param data? any
function NPC:send(to, name, data) end

--- Tells the game something.
---@param name string
---@param data? any
function NPC:emit(name, data) end

--- Turns to a point or a facing by the shorter way, once it stands still.
---@param toward npchost.Point|number A point, or a facing
function NPC:face(toward) end

---@class npchost.WatchOptions
---@field name? string
---@field release? number How far it must go for `far`. Less than the radius means the radius
---@field at? npchost.Point The point to measure from, in place of the NPC
---@field tag? string Watch the entities with this tag, not those that the NPC notices
---@field needs_sight? boolean Count only entities in sight
---@field needs_line? boolean Count only entities that nothing hides, in any direction
---@field outlive? boolean Keep the watch when the state changes

--- Starts or replaces the watch with a name, which tells the NPC who comes near. It senses by distance, round
--- the NPC or a fixed point, from the next tick. `near` comes at the radius, and `far` beyond the release
--- distance. It can ask for a tag, for sight, or for a clear line in any direction. Replacing a watch keeps
--- who is inside it.
---@param radius number
---@param options? npchost.WatchOptions
function NPC:watch(radius, options) end

---@class npchost.TimerOptions
---@field name? string
---@field outlive? boolean Keep the timer when the state changes
---@field repeating? boolean Start the timer again each time that it fires

--- Starts or restarts the timer with a name. Its time is rounded to the nearest whole tick, and is at least
--- one. A timer of n ticks that is set on tick T fires on tick T+n. What rounding leaves over passes to its
--- next round, and to what its handler starts. A string in place of the options is the name.
---@param seconds number
---@param options npchost.TimerOptions|string|nil
function NPC:set_timer(seconds, options) end

--- Takes a place at the post with an id, if one is free. The NPC gives up the place that it had, and with no
--- id does only that. A claim outlives states.
---@param post string|npchost.Post|npchost.Place|nil A post or its id
function NPC:claim(post) end

---@class npchost.BodyOptions
---@field solid? boolean Makes the body block the cells under it while it stands still
---@field prompt? string|false A text for the game to offer the player, which `false` or `""` withdraws
---@field sight_range? number How far it sees, up to 100 m or as far as the game has let it
---@field fov? number How wide it sees, in degrees
---@field tags? string[] All of its tags
---@field notices? string[] All the tags of the NPCs that it senses
---@field squad? string|false Its squad, which `false` or `""` leaves

--- Changes the body.
---@param options npchost.BodyOptions
function NPC:set_body(options) end

---@class npchost.NoiseOptions
---@field at? npchost.Point Where it stands, if left out
---@field name? string

--- Makes a sound that other NPCs hear on the next tick, round walls.
---@param range number
---@param options? npchost.NoiseOptions
function NPC:noise(range, options) end

--- Writes to the trace, with tabs between the values. Unlike `print`, it shows what is in a table.
---@param ... any
function NPC:log(...) end

--- Is `move_to`, with the same options, and waits for the move to end. It gives true, or false and the reason.
---@param goal npchost.Point
---@param options? npchost.MoveOptions
---@return boolean arrived, string? reason
function NPC:walk(goal, options) end

--- Waits for some seconds, which are counted as a timer's are.
---@param seconds number
function NPC:wait(seconds) end

---@class npchost.WaitForOptions
---@field timeout? number The seconds after which it gives up

--- Waits for an event, or for one with a name. It gives a table of the event's arguments by their names, or
--- nil at the timeout.
---@param event string
---@param name? string|npchost.WaitForOptions The options may stand here if there is no name
---@param options? npchost.WaitForOptions
---@return table<string, any>?
function NPC:wait_for(event, name, options) end

--- Is `act`, with the same options, and waits for the action to end. It gives whether that succeeded.
---@param name string
---@param options? npchost.ActOptions
---@return boolean succeeded, string? reason
function NPC:perform(name, options) end

-- End generated methods.

npchost = {}

---What a handler returns to leave the current state and enter it anew.
---@type string
npchost.restart = ""

---Returns a behaviour whose handlers are the base's and then the extension's.
---@param base npchost.Behaviour
---@param extension npchost.Extension
---@return npchost.Behaviour
function npchost.extend(base, extension) end

---Marks a `heard` or `message` handler for which a later event of the same tick makes an earlier one needless.
---@generic F: function
---@param handler F
---@return F
function npchost.latest(handler) end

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
---@field offset? boolean A point is not a place, so it is not put on a floor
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
