local CODE = { "red", "green", "blue" }
return { states = { locked = { signal = function(npc, name, data)
  if name ~= "lever" then return end
  local at = (npc.memory.at or 0) + 1
  npc.memory.at = data == CODE[at] and at or 0
  if npc.memory.at == #CODE then
    npc:emit("open", { by = npc.memory.last.name }) -- made up
  end
end } } }
