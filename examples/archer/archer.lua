-- An archer keeps its distance, backs away without turning its back, and reloads behind cover.

---@param npc npchost.NPC
local function shoot_or_back_away(npc)
  local foe, range = npc:target(), npc.params.range
  if not foe then return "watch" end
  npc.memory.foe = foe
  local spot = foe.distance < range and npc:find_points({ visible_from = foe, min_distance = range + 1 })[1]
  if spot then npc:move_to(spot, { speed = 3, face = foe }) else npc:face(foe) end
  npc:act("shoot", { seconds = 0.8, target = foe })
end

---@param npc npchost.NPC
local function reload(npc)
  npc:face(npc.memory.foe)
  npc:act("reload", { seconds = 2 })
end

---@type npchost.Behaviour
return {
  help = "Shoots from a distance, and reloads behind cover",
  params = { range = npchost.param.range(6, 0, 100), arrows = npchost.param.integer(3, { min = 1, max = 100 }) },
  initial = "watch",
  states = {
    watch = {
      enter = function(npc) return npc:target() and "fight" or nil end,
      seen = function() return "fight" end,
    },
    fight = {
      enter = shoot_or_back_away,
      acted = function(npc)
        npc.memory.shot = (npc.memory.shot or 0) + 1
        if npc.memory.shot >= npc.params.arrows then return "hide" end
        return shoot_or_back_away(npc)
      end,
    },
    hide = {
      enter = function(npc)
        local cover = npc:find_points({ hidden_from = npc.memory.foe, min_distance = npc.params.range })[1]
        npc:move_to(cover or npc:position(), { speed = 4 })
      end,
      arrived = reload,
      blocked = reload,
      acted = function(npc)
        local foe = npc.memory.foe
        local spot = npc:find_points({ visible_from = foe, min_distance = npc.params.range })[1]
        npc:move_to(spot or npc.home, { face = foe })
        npc.memory.shot = 0
        return "watch"
      end,
    },
  },
}
