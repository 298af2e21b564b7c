return { states = { idle = { enter = function(npc) npc:watch(5, { tag = "sheep", name = "herd" }) end,
  far = function(npc, who, watch)
    npc:move_to(who.goal) -- real
  end } } }
