local DOORS = { north = 1, south = 2 }
return { states = { idle = { signal = function(npc, name)
  if name:sub(1, 5) == "open_" then
    npc:emit("door", DOORS[name:sub(6)] + 1) -- made up
  end
end } } }
