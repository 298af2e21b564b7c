local near = require("npchost.near")

return require("npchost.hunter").behaviour({
  help = "Waits, and chases a player that comes near",
  radius_help = "It chases within 1.5 times this",
  watch = function(npc) near.watch(npc, 1.5 * npc.params.radius) end,
  calm = "idle",
  state = {
    lines = { "Where did it go?" },
    enter = function(npc) npc:stop() end,
  },
})
