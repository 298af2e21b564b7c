return { states = { idle = { signal = function(npc, name, data)
  if name ~= "set_route" or type(data) ~= "table" or type(data.points) ~= "table" then return end
  npc.memory.route, npc.memory.at = data.points, 1
  if type(data.points[1]) == "table" and type(data.points[1].x) == "number" and type(data.points[1].z) == "number" then npc:move_to({ x = data.points[1].x, z = data.points[1].z }) end
end, arrived = function(npc)
  npc.memory.at = npc.memory.at + 1
  npc:move_to(npc.memory.route[npc.memory.at]) -- made up
end } } }
