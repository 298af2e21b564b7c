return { initial = "chest", states = {
  chest = { signal = function(npc, name, _, from) if name == "interact" or name == "contact" then return "bite" end end },
  bite = { enter = function(npc) npc:set_timer(1, { repeating = true }) npc:watch(6) end,
    timer = function(npc) local p = npc:perceived()[1] if not p then return "chest" end npc:follow(p) if p.distance < 1.5 then npc:emit("bite") end end },
} }
