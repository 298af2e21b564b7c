-- An orc runs up and swings. A hit stuns it, and the change of state cancels the swing.
local REACH = 1.5

---@param npc npchost.NPC
---@return npchost.Entity?
local function foe_in_reach(npc)
  local foe = npc:target()
  return foe and foe.distance <= REACH + 0.25 and foe or nil
end

---@param npc npchost.NPC
local function hunt(npc)
  local foe = npc:target()
  if foe then npc:follow(foe, { speed = 4, arrive_radius = REACH - 0.25 }) end
end

---@type npchost.Behaviour
return {
  help = "Runs up and swings, unless a hit interrupts it",
  params = { damage = 10 },
  initial = "hunt",
  -- A second hit starts the stun again.
  signals = { hit = function(npc) return npc.state == "stunned" and npchost.restart or "stunned" end },
  states = {
    hunt = {
      enter = function(npc)
        npc:watch(REACH, { needs_sight = true })
        hunt(npc)
      end,
      seen = hunt,
      lost = hunt,
      near = function() return "swing" end,
    },
    swing = {
      -- A game that lists "swing" in performs ends it when the animation does, in place of these seconds.
      enter = function(npc)
        npc:stop()
        npc:act("swing", { seconds = 1, target = npc:target() })
      end,
      acted = function(npc, _, succeeded)
        local foe = succeeded and foe_in_reach(npc)
        if foe then npc:emit("damage", { target = foe.name, amount = npc.params.damage }) end
        return "hunt"
      end,
    },
    stunned = {
      enter = function(npc)
        npc:stop()
        npc:set_timer(1.5)
      end,
      timer = function() return "hunt" end,
    },
  },
}
