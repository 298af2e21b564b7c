-- "base" is what this file overrides: the built-in guard, or an earlier mod's.
local guard = require("base")

guard.help = "A guard that shouts, and is slow to give up"
guard.params.give_up_time.default = 8

local start_chase = guard.states.chase.enter
guard.states.chase.enter = function(npc, previous)
  npc:say("For the keep!")
  return start_chase(npc, previous)
end

return guard
