-- A short memory for places: a list of the last few, each forgotten after a minute.
local recall = {}

local MOST = 16
local SECONDS = 60
local SAME_PLACE = 2.5 -- metres on the ground
local SAME_FLOOR = 2   -- metres of height

---@class npchost.Recalled: npchost.Point
---@field label string|number|nil
---@field time number

---Copies a place, without whatever else an entity or a noise carries.
---@param place npchost.Point
---@return npchost.Point
function recall.point(place)
  return { x = place.x, y = place.y, z = place.z }
end

---@param a npchost.Point
---@param b npchost.Point
---@return boolean
function recall.same(a, b)
  return npchost.distance(a, b) < SAME_PLACE and math.abs((a.y or 0) - (b.y or 0)) < SAME_FLOOR
end

---Returns the entry for a place with that label, if the list has not forgotten it.
---@param npc npchost.NPC
---@param list string the list's key in memory
---@param place npchost.Point
---@param label? string|number
---@return npchost.Recalled?
function recall.find(npc, list, place, label)
  local entries = npc.memory[list]
  if not entries then return end
  local now = npc:time()
  for _, entry in ipairs(entries) do
    local is_recent = entry.time > now - SECONDS and entry.time <= now -- a later one is from another world
    if entry.label == label and is_recent and recall.same(entry, place) then return entry end
  end
end

---Adds a place, or keeps it for another minute. Returns whether it is new.
---@param npc npchost.NPC
---@param list string
---@param place npchost.Point
---@param label? string|number
---@return boolean
function recall.note(npc, list, place, label)
  local known = recall.find(npc, list, place, label)
  if known then
    known.time = npc:time()
    return false
  end
  local entries = npc.memory[list] or {}
  if #entries >= MOST then table.remove(entries, 1) end
  entries[#entries + 1] = { x = place.x, y = place.y, z = place.z, label = label, time = npc:time() }
  npc.memory[list] = entries
  return true
end

return recall
