-- Wandering round home on a timer, for wander and emote.
local stroll = {}

local SHORTEST_WAIT, LONGEST_WAIT = 2, 5

---Walks at half speed to a point within the parameter radius of home, and sets the
---unnamed timer for the next such walk.
---@param npc npchost.NPC
function stroll.next(npc)
  local point = npc:random_point(npc.home, npc.params.radius)
  if point then
    npc:move_to(point, { speed = npc.params.speed / 2, returnable = true })
  elseif not npc.memory.complained then
    npc.memory.complained = true
    npc:log("no reachable place within radius of home")
  end
  npc:set_timer(SHORTEST_WAIT + (LONGEST_WAIT - SHORTEST_WAIT) * npc:random())
end

return stroll
