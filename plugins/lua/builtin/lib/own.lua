-- Keeps a behaviour's handlers to the timers and watches that it set, so that a mod can add its own.
-- A wrapper that passes no name on means the behaviour's own.
local own = {}

---Returns a timer handler for the unnamed timer only.
---@param handler fun(npc: npchost.NPC): string?
---@return fun(npc: npchost.NPC, name: string?): string?
function own.timer(handler)
  return function(npc, name)
    if name == nil or name == "" then return handler(npc) end
  end
end

---Returns a near or far handler for one watch only.
---@param watch string the watch's name
---@param handler fun(npc: npchost.NPC, entity: npchost.Entity): string?
---@return fun(npc: npchost.NPC, entity: npchost.Entity, name: string?): string?
function own.watch(watch, handler)
  return function(npc, entity, name)
    if name == nil or name == watch then return handler(npc, entity) end
  end
end

return own
