-- The accomplice says what to do next, by the fact "goal" that the viewer shows, and takes the diamond.
local game = require("lib.game")

---@param npc npchost.NPC
---@return string
local function next_goal(npc)
  if npc:fact("diamond") then return "Bring the diamond to Wick, in the south-west corner of the garden." end
  if game.has_key(npc, "iron") then return "Take the diamond from the strongroom, upstairs in the north-east." end
  if game.has_key(npc, "brass") then return "Find the iron key in the bedroom, upstairs in the south-west." end
  return "Steal the diamond before 6:00. First find the brass key in the pantry, beside the kitchen."
end

---@param npc npchost.NPC
local function set_goal(npc)
  npc:set_fact("goal", next_goal(npc), { world = true })
end

---@type npchost.Behaviour
return {
  help = "Keeps the player's goal up to date, and ends the game when the diamond is brought",
  states = {
    waiting = {
      enter = function(npc)
        npc:watch_fact("keys")
        npc:watch_fact("diamond")
        npc:watch(3)
        set_goal(npc)
      end,
      changed = set_goal,
      near = function(npc, thief)
        npc:face(thief)
        if not npc:fact("diamond") then return npc:say("Keep to the dark, and don't run.", { seconds = 5 }) end
        game.finish(npc, true, "Wick pockets the diamond, and you are both over the wall.")
      end,
    },
  },
}
