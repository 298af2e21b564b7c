return { initial = "closing", states = { closing = {
  enter = function(npc) npc:set_door("shop", false) end,
  acted = function(npc, _, succeeded)
    if succeeded then npc.memory.nights = npc.memory.nights + 1 end -- real: it was never set
  end,
} } }
