return { params = { leader = false }, initial = "rest", states = {
  rest = {
    seen = function(npc, who) if npc.params.leader then npc:send("squad", "hunt", { prey = who.name }) end end,
    message = function(npc, name, data)
      if name == "hunt" and not npc.params.leader then
        npc:move_to(data.at) -- real
      end
    end,
  },
} }
