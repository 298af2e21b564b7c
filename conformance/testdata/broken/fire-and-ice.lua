return { states = { idle = { signal = function(npc, name, data)
  if name ~= "spell" or type(data) ~= "table" then return end
  if data.school == "fire" and data.target == "self" and data.rank == 3 then
    npc:set_timer(data.duration) -- made up
  end
end } } }
