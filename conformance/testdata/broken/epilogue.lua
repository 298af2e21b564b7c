local STAGES = { "accept", "found_ring", "hand_over", "celebrate" }
return { states = { open = { signal = function(npc, name)
  local at = npc.memory.stage or 1
  if name ~= STAGES[at] then return end
  npc.memory.stage = at + 1
  npc:emit("next", "do " .. STAGES[at + 1]) -- made up
end } } }
