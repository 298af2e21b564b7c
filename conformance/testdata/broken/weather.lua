return { states = { idle = { signal = function(npc, name, data)
  if name ~= "weather" or type(data) ~= "table" or type(data.wind) ~= "number" then return end
  if data.wind > 35 and data.wind < 60 and data.rain == true then
    npc:say(npc.memory.complaint:upper()) -- made up
  end
end } } }
