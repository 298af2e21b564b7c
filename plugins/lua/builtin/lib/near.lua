-- Sensing by distance, for prowl, chase, defend and flee. It keeps the ids of those
-- who are near in npc.memory.near, and how near that is in npc.memory.reach.
local own = require("npchost.own")
local param = npchost.param
local near = {}

-- It lets go a little further out than it starts, so that it does not flicker at the edge.
local RELEASE = 1.15

---The parameters that these behaviours share.
---@param radius_help string
function near.params(radius_help)
  return {
    radius = param.range(6, 0.1, 1000, { help = radius_help }),
    speed = param.range(2.2, 0.01, 100, { help = "Its full speed" }),
    needs_sight = param.boolean(false, { help = "Whether it must also see the player" }),
  }
end

---Watches for players within a distance, in every state. `at` is a point to measure
---from, and `all_round` makes needs_sight ignore the cone and the range.
---@param npc npchost.NPC
---@param distance number
---@param options? { at?: npchost.Point, all_round?: boolean }
function near.watch(npc, distance, options)
  options = options or {}
  npc.memory.near = npc.memory.near or {}
  npc.memory.reach = distance
  npc:watch(distance, {
    at = options.at,
    release = distance * RELEASE,
    needs_sight = npc.params.needs_sight and not options.all_round,
    needs_line = npc.params.needs_sight,
    outlive = true,
  })
end

---Forgets who is near if a state is entered anew, since a fault may have cost a `near` or
---a `far`. The next watch then reports them afresh.
---@param npc npchost.NPC
---@param previous string?
---@return boolean forgot
function near.forget_after_fault(npc, previous)
  if previous ~= npc.state then return false end
  npc:unwatch()
  npc.memory.near = nil
  return true
end

---Returns the nearest one inside the watch, or nil.
---@param npc npchost.NPC
---@return npchost.Entity?
function near.nearest(npc)
  for _, other in ipairs(npc:perceived()) do
    if npc.memory.near[other.id] then return other end
  end
end

---Returns the handlers that keep npc.memory.near, for a behaviour's `on`. They call
---`changed` after someone has come or gone, with the one who has gone, and return what it returns.
---@param watch fun(npc: npchost.NPC) starts the watch; called again when parameters change
---@param changed fun(npc: npchost.NPC, gone: npchost.Entity?): string?
function near.handlers(watch, changed)
  return {
    reloaded = watch,
    near = own.watch("", function(npc, other)
      npc.memory.near[other.id] = true
      return changed(npc)
    end),
    far = own.watch("", function(npc, other)
      npc.memory.near[other.id] = nil
      return changed(npc, other)
    end),
  }
end

return near
