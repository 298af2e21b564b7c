-- Running away, for flee and emote.
local escape = {}

-- Turns from straight away, the best first.
local AHEAD = { 0, 30, -30, 60, -60, 90, -90 }
local AROUND = { 0, 30, -30, 60, -60, 90, -90, 120, -120, 150, -150, 180 }

---Returns a place in plain sight, about a leg away, that is further from the threat.
---@param npc npchost.NPC
---@param threat npchost.Point
---@param leg number
---@return npchost.Point?
local function step_back(npc, threat, leg)
  local here = npc:position()
  local away, gap = npchost.bearing(threat, here), npchost.distance(threat, here)
  for _, turn in ipairs(AHEAD) do
    local point = npc:random_point(npchost.offset(here, away + turn, leg), leg / 3)
    if point and npchost.distance(threat, point) > gap and npc:line_of_sight(point) then return point end
  end
end

---Returns a place well clear of the threat, even if the way there leads past it.
---@param npc npchost.NPC
---@param threat npchost.Point
---@param radius number
---@return npchost.Point?
local function break_out(npc, threat, radius)
  local here = npc:position()
  local away, clear = npchost.bearing(threat, here), math.max(radius, npchost.distance(threat, here))
  local hidden
  for _, turn in ipairs(AROUND) do
    local point = npc:random_point(npchost.offset(threat, away + turn, 1.6 * clear), 0.4 * clear)
    if point and npc:line_of_sight(point) then return point end
    hidden = hidden or point
  end
  return hidden
end

---Runs one leg away from a threat. Short legs take it round bends.
---@param npc npchost.NPC
---@param threat npchost.Point
---@param radius number how far from the threat is safe
---@param speed number
---@return boolean found whether there was anywhere to go
function escape.run(npc, threat, radius, speed)
  local goal = step_back(npc, threat, radius / 2)
    or step_back(npc, threat, radius / 5)
    or break_out(npc, threat, radius)
  if goal then npc:move_to(goal, { speed = speed, returnable = true }) end
  return goal ~= nil
end

return escape
