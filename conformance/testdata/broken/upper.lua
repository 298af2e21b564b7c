return { states = { idle = { message = function(npc, name, data)
  if name:upper() == "RETREAT" then
    npc:move_to(data.rally) -- made up
  end
end } } }
