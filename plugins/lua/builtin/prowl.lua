local circle = require("npchost.circle")
local near = require("npchost.near")

return require("npchost.hunter").behaviour({
  help = "Loops slowly round home, and chases a player that comes close",
  radius_help = "It loops at half of this, and chases within 0.6 of it",
  watch = function(npc) near.watch(npc, 0.6 * npc.params.radius) end,
  calm = "prowl",
  state = circle.state(0.5, "Sniff, sniff."),
})
