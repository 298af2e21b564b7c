-- Walks a path in a loop. npchost.alert adds the states notice, chase and give_up.
local alert = require("npchost.alert")
local own = require("npchost.own")
local pause = require("npchost.pause")
local param = npchost.param

local RETRY_SECONDS = 1

---Heads for the next point of the path, or for home when there is no path.
---@param npc npchost.NPC
local function walk(npc)
  local params = npc.params
  local path = npc:path(params.path)
  if path then
    local point = path[(params.start_index + npc.memory.passed) % #path + 1]
    npc:move_to(point, { speed = params.speed, arrive_radius = params.arrive_radius })
  else
    npc:move_to(npc.home, { speed = params.speed })
  end
end

---@type npchost.State
local patrol = {
  lines = { "All quiet." },

  enter = function(npc)
    -- Memory outlasts an alert, so it resumes with the point that it was heading for.
    npc.memory.passed = npc.memory.passed or 0
    npc.memory.failures = 0
    walk(npc)
  end,

  arrived = function(npc)
    local path = npc:path(npc.params.path)
    if not path then
      npc:face(npc.home_facing)
    elseif #path > 1 then
      local memory = npc.memory
      memory.passed = memory.passed + 1
      memory.failures = 0
      if not pause.start(npc) then walk(npc) end
    end
  end,

  blocked = function(npc)
    local path, memory = npc:path(npc.params.path), npc.memory
    if path then
      memory.passed = memory.passed + 1
      memory.failures = memory.failures + 1
      if memory.failures < #path then return walk(npc) end
      memory.failures = 0
    else
      npc:face(npc.home_facing)
    end
    npc:set_timer(RETRY_SECONDS)
  end,

  timer = own.timer(walk),

  signal = function(npc, name)
    local path = npc:path(npc.params.path)
    if name == "shoved" and (not path or #path == 1) then walk(npc) end
  end,
}

return alert.behaviour({
  help = "Walks a path, and chases a player that it notices",
  profile = "guard",
  params = {
    path = param.path({ help = "The points to walk in a loop; without one it holds its home" }),
    start_index = param.integer(0, { min = 0, max = 1e6, help = "The first point to head for, from 0" }),
    move_delay = pause.delay(0),
    move_delay_jitter = pause.jitter(0),
  },
  initial = "patrol",
  states = { patrol = patrol },
})
