local own = require("npchost.own")
local stroll = require("npchost.stroll")
local param = npchost.param

return {
  help = "Every 2 to 5 s, strolls to a place near home",
  params = {
    radius = param.range(6, 0.1, 1000, { help = "How far from home it goes" }),
    speed = param.range(2.2, 0.01, 100, { help = "It walks at half of this" }),
  },
  initial = "wander",
  states = {
    wander = { lines = { "Nice day for it." }, enter = stroll.next, timer = own.timer(stroll.next) },
  },
}
