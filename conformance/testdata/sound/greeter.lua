local LINES = { "Morning, %s.", "Fine day, %s.", "Mind the step, %s." }
return { states = { idle = {
  enter = function(npc) npc.memory.met = npc.memory.met or {} npc:set_timer(600, { repeating = true }) end,
  seen = function(npc, who)
    local last = npc.memory.met[who.name]
    if not last or npc:time() - last > 60 then npc:say(LINES[math.random(#LINES)]:format(who.name)) end
    npc.memory.met[who.name] = npc:time()
  end,
  timer = function(npc)
    for name, at in pairs(npc.memory.met) do
      if npc:time() - at > 7200 then npc.memory.met[name] = nil end
    end
  end,
} } }
