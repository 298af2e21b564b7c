-- It goes off once, and that is its end.
return { initial = "armed", states = {
  armed = { enter = function(npc) npc:watch(2.5) end, near = function() return "fuse" end },
  fuse = { enter = function(npc) npc:say("Tick") npc:set_timer(1) end, timer = function() return "spent" end },
  spent = { enter = function(npc) npc:noise(30, { name = "boom" }) npc:emit("explode", npc:position()) end },
} }
