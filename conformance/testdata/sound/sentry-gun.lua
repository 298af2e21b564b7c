return { params = { range = 10, cooldown = 0.5 }, initial = "idle", states = {
  idle = { enter = function(npc) npc:watch(npc.params.range, { needs_line = true }) end,
    near = function(npc, who) npc.memory.target = who.id return "fire" end },
  fire = {
    enter = function(npc) npc:watch(npc.params.range, { needs_line = true }) npc:set_timer(npc.params.cooldown, { repeating = true }) end,
    timer = function(npc)
      local all = npc:perceived()
      if #all == 0 then return "idle" end
      npc:face(all[1])
      npc:emit("shot", { target = all[1].name })
    end,
  },
} }
