-- A lamp lights the room by its fact "glow". A player can put it out, and the message "light" lights it again.
local game = require("lib.game")

---@type npchost.Behaviour
return {
  help = "Gives light until a player puts it out, and then asks a lamplighter to come",
  params = { glow = npchost.param.range(6, 0, 16, { help = "How far its light reaches" }) },
  initial = "lit",
  states = {
    lit = {
      enter = function(npc)
        npc:set_fact("glow", npc.params.glow)
        game.watch_reach(npc)
      end,
      near = function(npc) npc:set_body({ prompt = "E: put it out" }) end,
      far = game.withdraw_prompt,
      exit = game.withdraw_prompt,
      signals = { interact = function() return "out" end },
    },
    out = {
      run = function(npc)
        npc:set_fact("glow", nil)
        while true do
          npc:wait(15)
          npc:send({ tag = "lamplighter" }, "dark")
        end
      end,
      messages = { light = function() return "lit" end },
    },
  },
}
