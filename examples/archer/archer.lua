-- An archer keeps its distance, backs away without turning its back, and reloads behind cover.

---@param npc npchost.NPC
---@param foe npchost.Entity
local function back_away(npc, foe)
  local spot = npc:find_points({ visible_from = foe, min_distance = npc.params.range + 1 })[1]
  if spot then npc:move_to(spot, { speed = 3, face = foe }) end
end

---@param npc npchost.NPC
local function shoot(npc)
  local foe = npc:target()
  if not foe then return "watch" end
  npc.memory.foe = foe
  npc:face(foe)
  npc:watch(npc.params.range, { needs_sight = true })
  if foe.distance < npc.params.range then back_away(npc, foe) end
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
      enter = shoot,
      near = back_away,
      acted = function(npc)
        npc.memory.shot = (npc.memory.shot or 0) + 1
        return npc.memory.shot % npc.params.arrows == 0 and "hide" or shoot(npc)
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
        local spot = npc:find_points({ visible_from = npc.memory.foe, min_distance = npc.params.range })[1]
        npc:move_to(spot or npc.home, { face = npc.memory.foe })
        return "watch"
      end,
    },
  },
}
