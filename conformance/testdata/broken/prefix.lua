return { states = { idle = { signal = function(npc, name, data)
  local id = name:match("^quest_done:(%w+)$")
  if id then
    npc:emit("reward", { quest = id, xp = data.level * 10 }) -- made up
  end
end } } }
