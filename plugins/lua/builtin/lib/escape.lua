-- Running away, for flee and emote.
local escape = {}

local DIRECTIONS = 12

---Runs one leg away from a threat. It prefers places in plain sight, which it can
---reach without doubling back. Cornered, it takes the best way out, past the threat if need be.
---@param npc npchost.NPC
---@param threat npchost.Point
---@param distance number the length of the leg
---@param speed number
---@return boolean found whether there was anywhere to go
function escape.run(npc, threat, distance, speed)
  local here = npc:position()
  local away = npchost.bearing(threat, here)
  local best, best_score = nil, -math.huge
  for i = 0, DIRECTIONS - 1 do
    local point = npc:random_point(npchost.offset(here, away + i * 360 / DIRECTIONS, distance), distance / 4)
    if point then
      local score = npchost.distance(threat, point)
      if not npc:line_of_sight(point) then score = score - 2 * distance end
      if score > best_score then best, best_score = point, score end
    end
  end
  best = best or npc:random_point(here, distance)
  if best then npc:move_to(best, { speed = speed, arrive_radius = npc.radius }) end
  return best ~= nil
end

return escape
