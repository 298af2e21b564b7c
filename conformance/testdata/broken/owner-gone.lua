return { initial = "wild", states = {
  wild = { signal = function(npc, name, _, from)
    if name == "tame" and from then npc.memory.owner = from.id return "tame" end
  end },
  tame = { enter = function(npc) npc:set_timer(5, { repeating = true }) end, timer = function(npc)
    local owner
    for _, who in ipairs(npc:perceived()) do if who.id == npc.memory.owner then owner = who end end
    if owner.distance > 3 then npc:follow(owner) end -- made up
  end },
} }
