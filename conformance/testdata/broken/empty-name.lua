return { states = { idle = { signal = function(npc, name, data)
  if name == "rename" and type(data) == "string" then
    npc:emit(data) -- made up
  end
end } } }
