-- What prowl, chase and defend share: a calm state of their own, and a state "chase"
-- that follows the nearest player for as long as one is near.
local near = require("npchost.near")
local hunter = {}

---@class npchost.HunterOptions
---@field help string
---@field radius_help string
---@field watch fun(npc: npchost.NPC) calls near.watch
---@field calm string the calm state's name
---@field state npchost.State the calm state

---@param npc npchost.NPC
local function pursue(npc)
  local prey = near.nearest(npc)
  if prey then
    npc:follow(prey, { speed = npc.params.speed, arrive_radius = 2 * npc.radius })
  end
  return prey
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
          if not pursue(npc) then return options.calm end
        end,
      },
    },
    on = near.handlers(options.watch, function(npc)
      return pursue(npc) and "chase" or options.calm
    end),
  }
end

return hunter
