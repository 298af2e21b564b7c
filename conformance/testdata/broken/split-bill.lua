return { states = { idle = { signal = function(npc, name, data)
  if name ~= "bill" or type(data) ~= "table" then return end
  if type(data.total) ~= "number" or type(data.guests) ~= "number" then return end
  npc:emit("share", data.total / data.guests) -- made up
end } } }
