-- The alert cycle of guard, patrol, roam, stand and still: notice, chase, give up.
-- Give alert.behaviour a calm state, and it adds the other three.
--
-- It keeps three things in npc.memory:
--   quarry   the id of the one it is after, while that one is in sight
--   sighted  whether it has seen anyone since it was last calm
--   last     the last known position
local own = require("npchost.own")
local param = npchost.param
local alert = {}

---@param npc npchost.NPC
---@param place npchost.Point
local function remember(npc, place)
  npc.memory.last = { x = place.x, y = place.y, z = place.z }
end

---Goes after the nearest one in sight, if there is one.
---@param npc npchost.NPC
local function pick(npc)
  local target = npc:target()
  npc.memory.quarry = target and target.id
  if target then
    npc.memory.sighted = true
    remember(npc, target)
  end
end

---A mod may start an alert with no lead. It is then about whoever is in sight, or the place where it stands.
---@param npc npchost.NPC
local function ensure_lead(npc)
  if npc.memory.last then return end
  remember(npc, npc:position())
  pick(npc)
end

---Returns the place in a message's data, or nil if it is none.
---@param data any
---@return npchost.Point?
function alert.place_in(data)
  if type(data) == "table" then
    local x, y, z = data.x, data.y, data.z
    if #data == 2 then x, z = data[1], data[2] elseif #data == 3 then x, y, z = data[1], data[2], data[3] end
    if type(x) == "number" and type(z) == "number" and (y == nil or type(y) == "number") then
      return { x = x, y = y or 0, z = z }
    end
  end
end

---Makes a message handler out of one that takes a place. Only the last lead of a tick counts.
---@param handler fun(npc: npchost.NPC, place: npchost.Point): string?
---@param unless string? a key of memory that makes it ignore reports while it is set
local function on_report(handler, unless)
  return npchost.latest(function(npc, name, data)
    if unless and npc.memory[unless] then return end
    local place = name == "sighting" and alert.place_in(data)
    if place then return handler(npc, place) end
  end)
end

---@param npc npchost.NPC
---@param speed number
local function go_to_last(npc, speed)
  npc:move_to(npc.memory.last, { speed = speed, arrive_radius = npc.params.arrive_radius, returnable = true })
end

-- Notice: the pause that gives the player a fair moment.

---@param npc npchost.NPC
---@param place npchost.Point
local function turn_to_lead(npc, place)
  if npc.memory.sighted then return end
  remember(npc, place)
  npc:face(place)
end

---@type npchost.State
local notice = {
  lines = { "Who's there?" },
  enter = function(npc)
    ensure_lead(npc)
    npc:stop()
    npc:face(npc.memory.last)
    npc:set_timer(npc.params.notice_time)
  end,
  seen = function(npc)
    if npc.memory.quarry then return end
    pick(npc)
    npc:face(npc.memory.last)
  end,
  lost = function(npc, target)
    if target.id ~= npc.memory.quarry then return end
    remember(npc, target)
    pick(npc)
    npc:face(npc.memory.last)
  end,
  heard = npchost.latest(turn_to_lead),
  message = on_report(turn_to_lead),
  timer = own.timer(function(npc)
    return (npc.memory.sighted or npc.memory.quarry) and "chase" or "give_up"
  end),
}

-- Chase: the count to giving up runs only while nobody is in sight.

---@param npc npchost.NPC
local function pursue(npc)
  local params = npc.params
  if npc.memory.quarry then
    npc:cancel_timer()
    npc:follow(npc.memory.quarry, { speed = params.chase_speed, arrive_radius = 0.9 * params.catch_distance, returnable = true })
  else
    go_to_last(npc, params.chase_speed)
    npc:set_timer(params.give_up_time)
  end
end

---Notes where the quarry is now, or picks another if it has none in sight.
---@param npc npchost.NPC
local function find_quarry(npc)
  local quarry = npc:in_sight(npc.memory.quarry)
  if quarry then return remember(npc, quarry) end
  pick(npc)
end

---@type npchost.State
local chase = {
  lines = { "Stop right there!" },
  enter = function(npc)
    ensure_lead(npc)
    find_quarry(npc)
    local reach = npc.params.catch_distance
    npc:watch(reach, { name = "catch", release = reach + 0.5, needs_line = true })
    npc:send("squad", "sighting", npc.memory.last)
    pursue(npc)
  end,
  seen = function(npc)
    if npc.memory.quarry then return end
    pick(npc)
    pursue(npc)
  end,
  lost = function(npc, target)
    if target.id ~= npc.memory.quarry then return end
    remember(npc, target)
    npc:send("squad", "sighting", npc.memory.last)
    pick(npc)
    pursue(npc)
  end,
  near = own.watch("catch", function(npc, target)
    npc:emit("caught", { target = target.name })
  end),
  message = on_report(function(npc, place)
    remember(npc, place)
    go_to_last(npc, npc.params.chase_speed)
  end, "quarry"),
  timer = own.timer(function() return "give_up" end),
}

-- Give up: walk to the last known position and look around.

---@param npc npchost.NPC
local function look_around(npc)
  npc:turn(360, npc.params.look_time)
  npc:set_timer(npc.params.look_time)
end

---@param npc npchost.NPC
---@param place npchost.Point
local function follow_lead(npc, place)
  remember(npc, place)
  npc:cancel_timer()
  go_to_last(npc, npc.params.speed)
end

---@param calm_name string
---@return npchost.State
local function give_up(calm_name)
  return {
    lines = { "Must have been the wind." },
    enter = function(npc)
      ensure_lead(npc)
      go_to_last(npc, npc.params.speed)
    end,
    arrived = look_around,
    blocked = look_around,
    heard = npchost.latest(follow_lead),
    message = on_report(follow_lead),
    seen = function(npc)
      pick(npc)
      return "chase"
    end,
    timer = own.timer(function(npc)
      npc.memory.sighted = nil
      return calm_name
    end),
  }
end

-- What ends any calm state.

---@param npc npchost.NPC
local function notice_sighting(npc)
  if not npc.params.hostile then return end
  pick(npc)
  return "notice"
end

---@param npc npchost.NPC
---@param place npchost.Point
local function notice_lead(npc, place)
  if not npc.params.hostile then return end
  remember(npc, place)
  return "notice"
end

local shared_params = {
  speed = param.range(2.2, 0.01, 100, { help = "Walking speed" }),
  chase_speed = param.range(6, 0.01, 100, { help = "Running speed; a player runs at 6.5" }),
  notice_time = param.range(0.5, 0, 3600, { help = "The pause before it acts" }),
  give_up_time = param.range(3, 0, 3600, { help = "How long it chases without sight" }),
  look_time = param.range(2, 0, 3600, { help = "How long it looks around" }),
  arrive_radius = param.range(0.5, 0, 100, { help = "How near to a point is near enough" }),
  catch_distance = param.range(0.8, 0, 100, { help = "How near it must come to catch someone" }),
  hostile = param.boolean(true, { help = "Whether it minds players, noises and reports" }),
}

---Adds the alert cycle to a behaviour whose initial state is its calm one. That
---state's seen, heard and message handlers are the cycle's unless it has its own.
---@param behaviour npchost.Behaviour
---@return npchost.Behaviour
function alert.behaviour(behaviour)
  behaviour.params = behaviour.params or {}
  for name, declared in pairs(shared_params) do
    if behaviour.params[name] == nil then behaviour.params[name] = declared end
  end

  local states = behaviour.states
  local first = states and next(states)
  if first and not next(states, first) then behaviour.initial = behaviour.initial or first end
  local calm = first and states[behaviour.initial]
  if not calm then error("alert.behaviour needs states, and the calm one's name as initial", 2) end
  for _, name in ipairs({ "notice", "chase", "give_up" }) do
    if states[name] then error(("alert.behaviour adds the state %s; change it in the result"):format(name), 2) end
  end
  calm.seen = calm.seen or notice_sighting
  calm.heard = calm.heard or npchost.latest(notice_lead)
  calm.message = calm.message or on_report(notice_lead)
  states.notice, states.chase, states.give_up = notice, chase, give_up(behaviour.initial)
  return behaviour
end

return alert
