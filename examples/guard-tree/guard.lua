-- The guard of docs/guard.md as a behaviour tree. The handlers in `on` only note what
-- has happened, and the tree at the bottom decides what to do about it.
--
--   npchost conform examples/guard-tree/guard.lua
local tree = require("npchost.tree")
local builtin = require("npchost.guard")

local RETRY_SECONDS = 1
-- The tree changes state by itself, so its timers and watches must outlive states.
local TIMER = { name = "guard", outlive = true }

---@param npc npchost.NPC
---@param place npchost.Point
local function remember(npc, place)
  npc.memory.last = { x = place.x, y = place.y, z = place.z }
  npc.memory.moved = true
end

---@param npc npchost.NPC
local function pick(npc)
  local target = npc:target()
  npc.memory.quarry = target and target.id
  if target then
    npc.memory.sighted = true
    remember(npc, target)
  end
end

---Reports whether the last known position has changed since this was last asked.
---@param npc npchost.NPC
local function has_news(npc)
  local moved = npc.memory.moved
  npc.memory.moved = nil
  return moved
end

---@param event npchost.TreeEvent
local function is_time_up(event) return event.kind == "timer" and event.name == TIMER.name end

---@param npc npchost.NPC
local function cancel_timer(npc) npc:cancel_timer(TIMER.name) end

---@param npc npchost.NPC
local function pace(npc) return { speed = npc.params.speed, arrive_radius = npc.params.arrive_radius } end

-- Calm.

---@param npc npchost.NPC
local function path_of(npc) return npc:path(npc.params.path) end

---@param npc npchost.NPC
local function next_point(npc)
  local path = path_of(npc)
  return path[(npc.params.start_index + npc.memory.passed) % #path + 1]
end

local pause = tree.wait(function(npc) return npc.memory.pause end)

local move_on = tree.sequence({
  tree.action(function(npc)
    local memory, params = npc.memory, npc.params
    memory.passed, memory.failures, memory.pause = memory.passed + 1, 0, params.move_delay
    if params.move_delay_jitter > 0 then memory.pause = memory.pause + params.move_delay_jitter * npc:random() end
  end),
  tree.selector({ tree.condition(function(npc) return npc.memory.pause == 0 end), pause }),
})

local hold = tree.action({
  update = function(_, event)
    if event.kind == "signal" and event.name == "shoved" then return true end
  end,
})

---Makes an action that walks, and succeeds however the walk ends. npc.memory.reached says how.
---@param point fun(npc: npchost.NPC): npchost.Point
---@param options fun(npc: npchost.NPC): table
local function try_walk(point, options)
  return tree.action({
    start = function(npc) npc:move_to(point(npc), options(npc)) end,
    update = function(npc, event)
      if event.kind ~= "arrived" and event.kind ~= "blocked" then return end
      npc.memory.reached = event.kind == "arrived"
      return true
    end,
  })
end

---@param npc npchost.NPC
local function reached(npc) return npc.memory.reached end

local retry_later = tree.action({
  start = function(npc) npc:set_timer(RETRY_SECONDS, TIMER) end,
  update = function(npc, event)
    local path = path_of(npc)
    if is_time_up(event) or event.kind == "signal" and event.name == "shoved" and (not path or #path == 1) then
      return true
    end
  end,
  stop = cancel_timer,
})

local skip_point = tree.sequence({
  tree.action(function(npc)
    local memory = npc.memory
    memory.passed, memory.failures = memory.passed + 1, (memory.failures + 1) % #path_of(npc)
  end),
  tree.selector({ tree.condition(function(npc) return npc.memory.failures > 0 end), retry_later }),
})

local walk_path = tree.sequence({
  try_walk(next_point, pace),
  tree.selector({
    tree.when(function(npc) return reached(npc) and #path_of(npc) == 1 end, hold),
    tree.when(reached, move_on),
    skip_point,
  }),
})

local hold_home = tree.sequence({
  try_walk(function(npc) return npc.home end, function(npc) return { speed = npc.params.speed } end),
  tree.action(function(npc) npc:face(npc.home_facing) end),
  tree.selector({ tree.when(reached, hold), retry_later }),
})

local patrol = tree.selector({ tree.when(path_of, walk_path), hold_home })

-- Alert.

local notice = tree.action({
  start = function(npc)
    has_news(npc)
    npc:stop()
    npc:face(npc.memory.last)
    npc:set_timer(npc.params.notice_time, TIMER)
  end,
  update = function(npc, event)
    if has_news(npc) then npc:face(npc.memory.last) end
    if is_time_up(event) then npc.memory.stage = npc.memory.sighted and "chase" or "give_up" end
    return is_time_up(event) or nil
  end,
})

---@param npc npchost.NPC
---@param keep_counting? boolean
local function pursue(npc, keep_counting)
  local params, memory = npc.params, npc.memory
  if memory.quarry then
    cancel_timer(npc)
    npc:follow(memory.quarry, { speed = params.chase_speed, arrive_radius = 0.9 * params.catch_distance })
  else
    npc:move_to(memory.last, { speed = params.chase_speed, arrive_radius = params.arrive_radius })
    if not keep_counting then npc:set_timer(params.give_up_time, TIMER) end
  end
end

local chase = tree.action({
  start = function(npc)
    for _, other in ipairs(npc:perceived()) do
      if other.id == npc.memory.quarry then remember(npc, other) end
    end
    has_news(npc)
    local reach = npc.params.catch_distance
    npc:watch(reach, { name = "catch", release = reach + 0.5, needs_line = true, outlive = true })
    npc:send("squad", "sighting", npc.memory.last)
    pursue(npc)
  end,
  update = function(npc, event)
    if has_news(npc) then pursue(npc, event.kind == "message") end
    if not is_time_up(event) then return end
    npc:unwatch("catch")
    npc.memory.stage = "give_up"
    return true
  end,
})

local give_up = tree.sequence({
  try_walk(function(npc) return npc.memory.last end, pace),
  tree.action(function(npc) npc:turn(360, npc.params.look_time) end),
  tree.wait(function(npc) return npc.params.look_time end),
  tree.action(function(npc)
    npc.memory.stage, npc.memory.sighted, npc.memory.failures = "patrol", nil, 0
  end),
})

---@param name string
---@param node npchost.TreeNode
local function stage(name, node)
  return tree.when(function(npc) return npc.memory.stage == name end, tree.state(name, node))
end

---A noise or a squad's report.
---@param npc npchost.NPC
---@param place npchost.Point
---@param is_report boolean
local function lead(npc, place, is_report)
  local memory = npc.memory
  if memory.stage == "patrol" and npc.params.hostile then
    memory.stage = "notice"
  elseif memory.stage == "give_up" then
    tree.restart(npc)
  elseif not (memory.stage == "notice" and not memory.sighted or memory.stage == "chase" and is_report and not memory.quarry) then
    return
  end
  remember(npc, place)
end

local lines = {}
for name, state in pairs(builtin.states) do lines[name] = state.lines end

return tree.behaviour({
  help = "The guard, written as a behaviour tree",
  profile = "guard",
  params = builtin.params,
  lines = lines,
  initial = "patrol",

  root = tree.selector({
    stage("chase", chase),
    stage("notice", notice),
    stage("give_up", give_up),
    stage("patrol", patrol),
  }),

  on = {
    enter = function(npc, previous)
      if not previous then npc.memory.stage, npc.memory.passed, npc.memory.failures = "patrol", 0, 0 end
    end,
    seen = function(npc)
      local memory = npc.memory
      if memory.quarry or memory.stage == "patrol" and not npc.params.hostile then return end
      pick(npc)
      if memory.stage == "patrol" then
        memory.stage = "notice"
      elseif memory.stage == "give_up" then
        memory.stage = "chase"
      end
    end,
    lost = function(npc, target)
      if target.id ~= npc.memory.quarry then return end
      remember(npc, target)
      if npc.memory.stage == "chase" then npc:send("squad", "sighting", npc.memory.last) end
      pick(npc)
    end,
    near = function(npc, target) npc:emit("caught", { target = target.name }) end,
    heard = function(npc, noise) lead(npc, noise, false) end,
    message = function(npc, name, data)
      if name == "sighting" and type(data) == "table" and type(data.x) == "number" and type(data.z) == "number" then
        lead(npc, { x = data.x, y = tonumber(data.y) or 0, z = data.z }, true)
      end
    end,
  },
})
