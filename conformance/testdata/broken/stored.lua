return { initial = "idle", states = {
  idle = { signal = function(npc, name, data)
    if name == "set_patience" and data ~= nil then npc.memory.patience = data end
  end, seen = function() return "watch" end },
  watch = { lost = function(npc)
    npc:set_timer(npc.memory.patience or 3) -- made up
  end, timer = function() return "idle" end },
} }
