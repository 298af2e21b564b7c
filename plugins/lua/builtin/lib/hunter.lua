-- What prowl, chase and defend share: a calm state of their own, and a state "chase"
-- that follows the nearest player for as long as one is near. npc.memory.from is where the chase began.
local near = require("npchost.near")
local hunter = {}

---@class npchost.HunterOptions
---@field help string
---@field radius_help string
---@field watch fun(npc: npchost.NPC) calls near.watch
---@field from_home? boolean whether the watch is round its home
---@field calm string the calm state's name
---@field state npchost.State the calm state

---@param npc npchost.NPC
local function pace(npc)
  return { speed = npc.params.speed, arrive_radius = 2 * npc.radius, returnable = true }
end

---@param npc npchost.NPC
local function pursue(npc)
  local prey = near.nearest(npc)
  if prey then npc:follow(prey, pace(npc)) end
  return prey
end

---Goes on to where it last sensed one who has not left the place of the chase. It may have lost
---that one only by walking round something, and turning back would start the chase again.
---@param npc npchost.NPC
---@param gone npchost.Entity?
local function track(npc, gone)
  local memory = npc.memory
  if not (gone and memory.from and memory.reach) then return false end
  local has_left = npchost.distance(memory.from, gone) > memory.reach
  local has_vanished = not npc.params.needs_sight and gone.distance < memory.reach
  if has_left or has_vanished then return false end
  npc:move_to(gone, pace(npc))
  return true
end

---@param options npchost.HunterOptions
---@return npchost.Behaviour
function hunter.behaviour(options)
  local calm = options.state
  local enter_calm = calm.enter
  calm.enter = function(npc, previous)
    if not previous or near.forget_after_fault(npc, previous) then options.watch(npc) end
    return enter_calm and enter_calm(npc, previous)
  end

  ---@param npc npchost.NPC
  local function carry_on(npc)
    if not pursue(npc) then return options.calm end
  end

  return {
    help = options.help,
    params = near.params(options.radius_help),
    initial = options.calm,
    states = {
      [options.calm] = calm,
      chase = {
        lines = { "Grrr!" },
        enter = function(npc, previous)
          if near.forget_after_fault(npc, previous) then options.watch(npc) end
          npc.memory.from = options.from_home and npc.home or npc:position()
          return carry_on(npc)
        end,
        arrived = carry_on,
        blocked = carry_on,
      },
    },
    on = near.handlers(options.watch, function(npc, gone)
      return (pursue(npc) or npc.state == "chase" and track(npc, gone)) and "chase" or options.calm
    end),
  }
end

return hunter
