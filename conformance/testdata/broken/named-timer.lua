return { states = { idle = { signal = function(npc, name) if name == "poisoned" then npc:set_timer(120, "cure") end end,
  timer = function(npc, name)
    if name == "cure" then npc.memory.doses = npc.memory.doses - 1 end -- made up
  end } } }
