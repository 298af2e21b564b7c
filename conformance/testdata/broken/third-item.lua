return { states = { idle = { signal = function(npc, name, data)
  if name ~= "trade" or type(data) ~= "table" or #data < 3 then return end
  npc:say("For " .. data[3].name) -- made up
end } } }
