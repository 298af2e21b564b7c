local param = npchost.param

return {
  help = "Circles its home, on the ground",
  params = {
    radius = param.range(6, 0.1, 1000, { help = "It circles at half of this" }),
    speed = param.range(2.2, 0.01, 100, { help = "Walking speed" }),
  },
  initial = "orbit",
  states = { orbit = require("npchost.circle").state(1, "Round and round.") },
}
