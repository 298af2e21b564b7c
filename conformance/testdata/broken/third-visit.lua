local LINES = { "Hello.", "You again.", "Go away." }
return { states = { idle = { signal = function(npc, name)
  if name ~= "interact" then return end
  npc.memory.visits = (npc.memory.visits or 0) + 1
  npc:say(LINES[npc.memory.visits]:upper()) -- real
end } } }
