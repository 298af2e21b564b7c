-- The reference guard of docs/guard.md, written as a list of rules.
--
-- Each rule is one row of that page's tables: a state, an event, perhaps a condition, some actions and perhaps
-- the next state. For an event, the first rule whose condition holds is the only one that runs.

local param = npchost.param

---@class rules.Point
---@field x number
---@field y? number
---@field z number

---@class rules.Memory
---@field passed? integer    Path points reached or skipped; nil counts as 0
---@field failures integer   Points in a row that it could not reach
---@field quarry? integer    The id of the one it is after, while in sight
---@field sighted boolean    Whether it has seen anyone since `patrol`
---@field last? rules.Point  The last known position

---What conditions and actions work on. It lasts for one event.
---@class rules.Context
---@field npc table
---@field params table
---@field memory rules.Memory
---@field entity? table       Whom a `seen`, `lost` or `near` is about
---@field name? string        A signal's name
---@field lead? rules.Point   Where a noise or a report points to

---@alias rules.Condition fun(c: rules.Context): boolean
---@alias rules.Action fun(c: rules.Context)

---@class rules.Rule
---@field state string
---@field on string[]            The events that it answers
---@field when? rules.Condition[] All must hold
---@field run? rules.Action[]    Done in order
---@field go? string             The next state

local RETRY_TIME = 1 -- seconds before trying a blocked walk again
local CATCH_RELEASE = 0.5 -- metres beyond catch_distance at which the watch lets go
local FOLLOW_SHARE = 0.9 -- the part of catch_distance that a pursuit closes to

-- Helpers ------------------------------------------------------------------------------------------------------

---@param p rules.Point
---@return rules.Point
local function position_of(p) return { x = p.x, y = p.y, z = p.z } end

---Reads a message's data as a point: `{ x, y?, z }`, `[x, z]` or `[x, y, z]`.
---@param data any
---@return rules.Point?
local function as_point(data)
  if type(data) ~= "table" then return nil end
  local x, y, z = data.x, data.y, data.z
  if #data == 2 then x, z = data[1], data[2] end
  if #data == 3 then x, y, z = data[1], data[2], data[3] end
  if type(x) ~= "number" or type(z) ~= "number" or (y ~= nil and type(y) ~= "number") then return nil end
  return { x = x, y = y, z = z }
end

---@param c rules.Context
---@return rules.Point[] points Empty when it has no path
local function route(c) return c.npc:path(c.params.path) or {} end

-- Conditions ---------------------------------------------------------------------------------------------------

---@type table<string, rules.Condition>
local is = {}

function is.hostile(c) return c.params.hostile end
function is.lead(c) return c.lead ~= nil end
function is.shove(c) return c.name == "shoved" end
function is.pathless(c) return #route(c) == 0 end
function is.stationary(c) return #route(c) <= 1 end
function is.touring(c) return #route(c) > 1 end
function is.last_try(c) return c.memory.failures + 1 >= #route(c) end
function is.sighted(c) return c.memory.sighted end
function is.unsighted(c) return not c.memory.sighted end
function is.quarry(c) return c.entity.id == c.memory.quarry end
function is.after_nobody(c) return c.memory.quarry == nil end

-- Actions ------------------------------------------------------------------------------------------------------

---@type table<string, rules.Action>
local act = {}

function act.calm_down(c) c.memory.sighted = false end
function act.pass_point(c) c.memory.passed = (c.memory.passed or 0) + 1 end
function act.count_failure(c) c.memory.failures = c.memory.failures + 1 end
function act.clear_failures(c) c.memory.failures = 0 end
function act.note_lead(c) c.memory.last = c.lead end
function act.note_loss(c) c.memory.last = position_of(c.entity) end

function act.stop(c) c.npc:stop() end
function act.face_home(c) c.npc:face(c.npc.home_facing) end
function act.face_last(c) c.npc:face(c.memory.last) end
function act.time_retry(c) c.npc:set_timer(RETRY_TIME) end
function act.time_notice(c) c.npc:set_timer(c.params.notice_time) end
function act.cancel_timer(c) c.npc:cancel_timer() end
function act.report(c) c.npc:send("squad", "sighting", c.memory.last) end
function act.catch(c) c.npc:emit("caught", { target = c.entity.name }) end

---Takes the nearest in sight as the quarry, or nobody.
function act.pick(c)
  local target = c.npc:target()
  c.memory.quarry = target and target.id
  if target then
    c.memory.last = position_of(target)
    c.memory.sighted = true
  end
end

---Brings `last` up to date, if the quarry is still perceived.
function act.note_quarry(c)
  for _, entity in ipairs(c.npc:perceived()) do
    if entity.id == c.memory.quarry then c.memory.last = position_of(entity) end
  end
end

---Heads for the next point of the path, or for home.
function act.walk(c)
  local points, p = route(c), c.params
  if #points == 0 then
    c.npc:move_to(c.npc.home, { speed = p.speed, arrive_radius = 0 })
  else
    local index = (p.start_index + (c.memory.passed or 0)) % #points
    c.npc:move_to(points[index + 1], { speed = p.speed, arrive_radius = p.arrive_radius })
  end
end

---Pauses at a point, or walks on at once. It draws a random number only if there is jitter.
function act.pause_or_walk(c)
  local pause, jitter = c.params.move_delay, c.params.move_delay_jitter
  if jitter > 0 then pause = pause + jitter * c.npc:random() end
  if pause > 0 then c.npc:set_timer(pause) else act.walk(c) end
end

function act.walk_to_last(c)
  c.npc:move_to(c.memory.last, { speed = c.params.speed, arrive_radius = c.params.arrive_radius })
end

function act.run_to_last(c)
  c.npc:move_to(c.memory.last, { speed = c.params.chase_speed, arrive_radius = c.params.arrive_radius })
end

---Follows the quarry, or runs to where it last was and starts to lose patience.
function act.pursue(c)
  local p = c.params
  if c.memory.quarry then
    c.npc:cancel_timer()
    c.npc:follow(c.memory.quarry, { speed = p.chase_speed, arrive_radius = FOLLOW_SHARE * p.catch_distance })
  else
    act.run_to_last(c)
    c.npc:set_timer(p.give_up_time)
  end
end

function act.watch_for_catch(c)
  local radius = c.params.catch_distance
  c.npc:watch(radius, { name = "catch", release = radius + CATCH_RELEASE, needs_line = true })
end

function act.look_around(c)
  c.npc:turn(360, c.params.look_time)
  c.npc:set_timer(c.params.look_time)
end

-- Rules --------------------------------------------------------------------------------------------------------

local LEAD = { "heard", "message" }

---@type rules.Rule[]
local rules = {
  { state = "patrol", on = { "enter" }, run = { act.calm_down, act.clear_failures, act.walk } },
  { state = "patrol", on = { "arrived" }, when = { is.pathless }, run = { act.face_home } },
  { state = "patrol", on = { "arrived" }, when = { is.touring },
    run = { act.pass_point, act.clear_failures, act.pause_or_walk } },
  { state = "patrol", on = { "blocked" }, when = { is.pathless }, run = { act.face_home, act.time_retry } },
  { state = "patrol", on = { "blocked" }, when = { is.last_try },
    run = { act.pass_point, act.clear_failures, act.time_retry } },
  { state = "patrol", on = { "blocked" }, run = { act.pass_point, act.count_failure, act.walk } },
  { state = "patrol", on = { "timer" }, run = { act.walk } },
  { state = "patrol", on = { "signal" }, when = { is.shove, is.stationary }, run = { act.walk } },
  { state = "patrol", on = { "seen" }, when = { is.hostile }, run = { act.pick }, go = "notice" },
  { state = "patrol", on = LEAD, when = { is.hostile, is.lead }, run = { act.note_lead }, go = "notice" },

  { state = "notice", on = { "enter" }, run = { act.stop, act.face_last, act.time_notice } },
  { state = "notice", on = { "seen" }, when = { is.after_nobody }, run = { act.pick, act.face_last } },
  { state = "notice", on = { "lost" }, when = { is.quarry }, run = { act.note_loss, act.pick, act.face_last } },
  { state = "notice", on = LEAD, when = { is.lead, is.unsighted }, run = { act.note_lead, act.face_last } },
  { state = "notice", on = { "timer" }, when = { is.sighted }, go = "chase" },
  { state = "notice", on = { "timer" }, go = "give_up" },

  { state = "chase", on = { "enter" }, run = { act.note_quarry, act.watch_for_catch, act.report, act.pursue } },
  { state = "chase", on = { "seen" }, when = { is.after_nobody }, run = { act.pick, act.pursue } },
  { state = "chase", on = { "lost" }, when = { is.quarry },
    run = { act.note_loss, act.report, act.pick, act.pursue } },
  { state = "chase", on = { "near" }, run = { act.catch } },
  { state = "chase", on = { "message" }, when = { is.lead, is.after_nobody },
    run = { act.note_lead, act.run_to_last } },
  { state = "chase", on = { "timer" }, go = "give_up" },

  { state = "give_up", on = { "enter" }, run = { act.walk_to_last } },
  { state = "give_up", on = { "arrived", "blocked" }, run = { act.look_around } },
  { state = "give_up", on = LEAD, when = { is.lead }, run = { act.note_lead, act.cancel_timer, act.walk_to_last } },
  { state = "give_up", on = { "seen" }, run = { act.pick }, go = "chase" },
  { state = "give_up", on = { "timer" }, go = "patrol" },
}

-- From rules to handlers ---------------------------------------------------------------------------------------

---Gathers a handler's arguments into a context.
---@param npc table
---@param event string
---@param subject any The handler's second argument: an entity, a noise or a name
---@param data any    Its third
---@return rules.Context
local function context(npc, event, subject, data)
  local c = { npc = npc, params = npc.params, memory = npc.memory }
  if event == "seen" or event == "lost" or event == "near" then
    c.entity = subject
  elseif event == "signal" then
    c.name = subject
  elseif event == "heard" then
    c.lead = position_of(subject)
  elseif event == "message" and subject == "sighting" then
    c.lead = as_point(data)
  end
  return c
end

---@param rule rules.Rule
---@param c rules.Context
---@return boolean
local function applies(rule, c)
  for _, holds in ipairs(rule.when or {}) do
    if not holds(c) then return false end
  end
  return true
end

---Makes the handler that runs the first of `candidates` that applies.
---@param event string
---@param candidates rules.Rule[]
---@return fun(npc: table, subject: any, data: any): string?
local function handler(event, candidates)
  return function(npc, subject, data)
    local c = context(npc, event, subject, data)
    for _, rule in ipairs(candidates) do
      if applies(rule, c) then
        for _, action in ipairs(rule.run or {}) do action(c) end
        return rule.go
      end
    end
  end
end

---@param list rules.Rule[]
---@return table<string, table<string, function>> states
local function compile(list)
  local states, groups = {}, {}
  for _, rule in ipairs(list) do
    states[rule.state] = states[rule.state] or {}
    for _, event in ipairs(rule.on) do
      local key = rule.state .. "." .. event
      if not groups[key] then
        groups[key] = {}
        states[rule.state][event] = handler(event, groups[key])
      end
      table.insert(groups[key], rule)
    end
  end
  return states
end

return {
  help = "The reference guard, as a list of rules",
  profile = "guard",
  initial = "patrol",
  params = {
    path = param.path({ help = "The points to walk in a loop" }),
    start_index = param.integer(0, { min = 0, max = 1000000, help = "The first point to head for, from 0" }),
    speed = param.range(2.2, 0.01, 100, { help = "Walking speed" }),
    chase_speed = param.range(6, 0.01, 100, { help = "Running speed" }),
    notice_time = param.range(0.5, 0, 3600, { help = "The pause before it acts" }),
    give_up_time = param.range(3, 0, 3600, { help = "How long it chases without sight" }),
    look_time = param.range(2, 0, 3600, { help = "How long it looks around" }),
    arrive_radius = param.range(0.5, 0, 100, { help = "How near to a point is near enough" }),
    catch_distance = param.range(0.8, 0, 100, { help = "How near it must come to catch someone" }),
    move_delay = param.range(0, 0, 3600, { help = "The pause at each point" }),
    move_delay_jitter = param.range(0, 0, 3600, { help = "The most that chance adds to a pause" }),
    hostile = param.boolean(true, { help = "With false it ignores sightings, noises and reports" }),
  },
  states = compile(rules),
}
