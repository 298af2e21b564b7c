-- The built-in warden, and the rule that being caught ends the game.
local game = require("lib.game")

return npchost.extend(require("base"), {
  help = "The built-in warden, whose catch ends the game",
  states = {
    chase = {
      watches = { catch = function(npc) game.finish(npc, false, "A warden has caught you.") end },
    },
  },
})
