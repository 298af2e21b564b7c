return { states = { idle = { signal = function(npc, name, data)
  if name == "killed" and type(data) == "table" and data.kind == "bandit" then npc.memory.kills = (npc.memory.kills or 0) + 1 end
  if name == "interact" and (npc.memory.kills or 0) >= 10 then
    npc:emit("reward", npc.memory.gold * 2) -- made up
  end
end } } }
