-- The guard with other defaults. Any behaviour can be extended this way.
local patrol = require("npchost.guard")

patrol.help = "A guard that pauses at each point of its path"
patrol.params.move_delay.default = 2
patrol.params.move_delay_jitter.default = 3
patrol.params.arrive_radius.default = 1.2

return patrol
