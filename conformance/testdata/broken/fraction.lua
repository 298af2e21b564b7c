return { states = { idle = { signal = function(npc, name, data)
  if name == "tip" and type(data) == "number" and data > 0 then
    npc:say(({ "One", "Two" })[math.min(data, 2)] .. " coins") -- made up
  end
end } } }
