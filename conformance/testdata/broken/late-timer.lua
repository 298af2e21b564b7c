return { states = { idle = {
  enter = function(npc) npc:set_timer(2700, "tax") end,
  timer = function(npc)
    npc:emit("tax", npc.memory.takings * 0.1) -- real
  end,
} } }
