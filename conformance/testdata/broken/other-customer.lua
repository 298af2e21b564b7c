return { states = { idle = { signal = function(npc, name, data, from)
  if not from or not from.player then return end
  if name == "open_account" then npc.memory[from.name] = 0 end
  if name == "deposit" and type(data) == "number" and next(npc.memory) then
    npc.memory[from.name] = npc.memory[from.name] + data -- made up
  end
end } } }
