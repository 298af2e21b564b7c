return { states = { idle = { signal = function(npc, name, data)
  if name ~= "order" or type(data) ~= "table" or data.kind ~= "escort" or type(data.route) ~= "table" then return end
  for _, stop in ipairs(data.route) do
    if type(stop) == "table" and stop.action == "wait" then
      npc:set_timer(stop.seconds) -- made up
    end
  end
end } } }
