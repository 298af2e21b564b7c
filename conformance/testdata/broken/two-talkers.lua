return { initial = "idle", states = {
  idle = { signal = function(npc, name, _, from) if name == "interact" and from then npc.memory.talks = { [from.id] = 1 } return "talk" end end },
  talk = { enter = function(npc) npc:set_timer(10) end, timer = function() return "idle" end, signal = function(npc, name, _, from)
    if name ~= "interact" or not from then return end
    npc.memory.talks[from.id] = npc.memory.talks[from.id] + 1 -- real
  end },
} }
