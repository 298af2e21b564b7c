-- The guard of docs/guard.md as a behaviour tree. Read it from the bottom: the handlers
-- in `on` note what has happened, and the tree decides what to do about it.
--
--   npchost conform examples/guard-tree/guard.lua
--
-- It keeps the memory that docs/guard.md lists, and:
--   stage  which branch of the tree should run
--   news   whether `last` has changed since an action read it
--   pause  the seconds to wait at this point of the path
local tree = require("npchost.tree")
local builtin = require("npchost.guard")

local RETRY_SECONDS = 1
-- A tree changes state after its actions have run, so their timers must outlive states.
local TIMER = { name = "guard", outlive = true }

---@param npc npchost.NPC
local function cancel_timer(npc) npc:cancel_timer(TIMER.name) end

---@param event npchost.TreeEvent
local function is_time_up(event) return event.kind == "timer" and event.name == TIMER.name end

---@param npc npchost.NPC
local function walking_pace(npc) return { speed = npc.params.speed, arrive_radius = npc.params.arrive_radius } end

-- What it knows ------------------------------------------------------------------------

---@param npc npchost.NPC
---@param place npchost.Point
local function remember(npc, place)
  npc.memory.last = { x = place.x, y = place.y, z = place.z }
  npc.memory.news = true
end

---Returns the last known position, which is then no longer news.
---@param npc npchost.NPC
---@return npchost.Point
local function recall(npc)
  npc.memory.news = nil
  return npc.memory.last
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

-- Patrol -------------------------------------------------------------------------------

---@param npc npchost.NPC
local function path_of(npc) return npc:path(npc.params.path) end

---@param npc npchost.NPC
local function has_one_place(npc) return not path_of(npc) or #path_of(npc) == 1 end

---@param npc npchost.NPC
---@param event npchost.TreeEvent
local function is_displaced(npc, event) return event.kind == "signal" and event.name == "shoved" and has_one_place(npc) end

local stay_until_shoved = tree.action({
  update = function(npc, event)
    if is_displaced(npc, event) then return true end
  end,
})

local retry_later = tree.action({
  start = function(npc) npc:set_timer(RETRY_SECONDS, TIMER) end,
  update = function(npc, event)
    if is_time_up(event) or is_displaced(npc, event) then return true end
  end,
})

local walk_to_next_point = tree.walk(function(npc)
  local path = path_of(npc)
  return path[(npc.params.start_index + npc.memory.passed) % #path + 1]
end, walking_pace)

local pass_point = tree.sequence({
  tree.action(function(npc)
    local memory, params = npc.memory, npc.params
    memory.passed, memory.failures, memory.pause = memory.passed + 1, 0, params.move_delay
    if params.move_delay_jitter > 0 then memory.pause = memory.pause + params.move_delay_jitter * npc:random() end
  end),
  tree.selector({
    tree.condition(function(npc) return npc.memory.pause == 0 end),
    tree.wait(function(npc) return npc.memory.pause end),
  }),
})

local skip_point = tree.sequence({
  tree.action(function(npc)
    local memory = npc.memory
    memory.passed, memory.failures = memory.passed + 1, memory.failures + 1
    if memory.failures >= #path_of(npc) then memory.failures = 0 end
  end),
  tree.selector({ tree.condition(function(npc) return npc.memory.failures > 0 end), retry_later }),
})

local walk_path = tree.selector({
  tree.sequence({ walk_to_next_point, tree.selector({ tree.when(has_one_place, stay_until_shoved), pass_point }) }),
  skip_point,
})

local walk_home = tree.walk(function(npc) return npc.home end, function(npc) return { speed = npc.params.speed } end)
local face_forward = tree.action(function(npc) npc:face(npc.home_facing) end)

local hold_home = tree.selector({
  tree.sequence({ walk_home, face_forward, stay_until_shoved }),
  tree.sequence({ face_forward, retry_later }),
})

local patrol = tree.selector({ tree.when(path_of, walk_path), hold_home })

-- Notice -------------------------------------------------------------------------------

local notice = tree.action({
  start = function(npc)
    npc:stop()
    npc:face(recall(npc))
    npc:set_timer(npc.params.notice_time, TIMER)
  end,
  update = function(npc, event)
    if npc.memory.news then npc:face(recall(npc)) end
    if not is_time_up(event) then return end
    npc.memory.stage = npc.memory.sighted and "chase" or "give_up"
    return true
  end,
})

-- Chase --------------------------------------------------------------------------------

---@param npc npchost.NPC
---@param keep_counting? boolean a squad's report does not put off giving up
local function pursue(npc, keep_counting)
  local params, quarry, last = npc.params, npc.memory.quarry, recall(npc)
  if quarry then
    cancel_timer(npc)
    npc:follow(quarry, { speed = params.chase_speed, arrive_radius = 0.9 * params.catch_distance })
  else
    npc:move_to(last, { speed = params.chase_speed, arrive_radius = params.arrive_radius })
    if not keep_counting then npc:set_timer(params.give_up_time, TIMER) end
  end
end

local chase = tree.action({
  start = function(npc)
    for _, other in ipairs(npc:perceived()) do
      if other.id == npc.memory.quarry then remember(npc, other) end
    end
    local reach = npc.params.catch_distance
    npc:watch(reach, { name = "catch", release = reach + 0.5, needs_line = true, outlive = true })
    pursue(npc)
  end,
  update = function(npc, event)
    if npc.memory.news then pursue(npc, event.kind == "message") end
    if not is_time_up(event) then return end
    npc:unwatch("catch")
    npc.memory.stage = "give_up"
    return true
  end,
})

-- Give up ------------------------------------------------------------------------------

---@param npc npchost.NPC
local function calm_down(npc)
  npc.memory.stage, npc.memory.sighted, npc.memory.failures = "patrol", nil, 0
end

-- Unlike tree.walk, this succeeds when it is blocked too.
local try_last_known_position = tree.action({
  start = function(npc) npc:move_to(recall(npc), walking_pace(npc)) end,
  update = function(_, event)
    if event.kind == "arrived" or event.kind == "blocked" then return true end
  end,
})

local give_up = tree.sequence({
  try_last_known_position,
  tree.action(function(npc) npc:turn(360, npc.params.look_time) end),
  tree.wait(function(npc) return npc.params.look_time end),
  tree.action(calm_down),
})

-- What happens to it -------------------------------------------------------------------

---Takes note of a noise or a squad's report.
---@param npc npchost.NPC
---@param place npchost.Point
---@param is_report boolean
local function follow_lead(npc, place, is_report)
  local memory = npc.memory
  if memory.stage == "patrol" and npc.params.hostile then
    remember(npc, place)
    memory.stage = "notice"
  elseif memory.stage == "notice" and not memory.sighted then
    remember(npc, place)
  elseif memory.stage == "chase" and is_report and not memory.quarry then
    remember(npc, place)
  elseif memory.stage == "give_up" then
    remember(npc, place)
    tree.restart(npc)
  end
end

---Reads a message's data as a point, or returns nil.
---@param data any
---@return npchost.Point?
local function as_point(data)
  if type(data) ~= "table" then return end
  local x, y, z = data.x, data.y, data.z
  if #data == 2 then x, z = data[1], data[2] elseif #data == 3 then x, y, z = data[1], data[2], data[3] end
  if type(x) == "number" and type(z) == "number" and (y == nil or type(y) == "number") then
    return { x = x, y = y or 0, z = z }
  end
end

local on = {
  enter = function(npc, previous)
    if npc.state == "chase" then npc:send("squad", "sighting", npc.memory.last) end
    if previous then return end
    npc.memory.passed = 0
    calm_down(npc)
  end,
  seen = function(npc)
    local memory = npc.memory
    if memory.quarry or memory.stage == "patrol" and not npc.params.hostile then return end
    pick(npc)
    if memory.stage == "patrol" then memory.stage = "notice" end
    if memory.stage == "give_up" then memory.stage = "chase" end
  end,
  lost = function(npc, target)
    if target.id ~= npc.memory.quarry then return end
    remember(npc, target)
    if npc.memory.stage == "chase" then npc:send("squad", "sighting", npc.memory.last) end
    pick(npc)
  end,
  near = function(npc, target) npc:emit("caught", { target = target.name }) end,
  heard = function(npc, noise) follow_lead(npc, noise, false) end,
  message = function(npc, name, data)
    local place = name == "sighting" and as_point(data)
    if place then follow_lead(npc, place, true) end
  end,
}

-- The tree -----------------------------------------------------------------------------

---@param name string
---@param branch npchost.TreeNode
local function stage(name, branch)
  return tree.when(function(npc) return npc.memory.stage == name end, tree.state(name, branch))
end

local lines = {}
for name, state in pairs(builtin.states) do lines[name] = state.lines end

return tree.behaviour({
  help = "The guard, written as a behaviour tree",
  profile = "guard",
  params = builtin.params,
  lines = lines,
  initial = "patrol",
  on = on,
  root = tree.selector({
    stage("chase", chase),
    stage("notice", notice),
    stage("give_up", give_up),
    stage("patrol", patrol),
  }),
})
