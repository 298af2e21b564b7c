local LOOT = { "coin", "gem" }
return { states = { idle = { signal = function(npc, name)
  if name ~= "interact" then return end
  local roll = npc:random() < 0.02 and 3 or 1
  npc:emit("loot", "a " .. LOOT[roll]) -- real
end } } }
