return { states = { idle = { signal = function(npc, name, _, from)
  if name == "gift" then
    npc:say("Thank you, " .. from.name) -- made up
  end
end } } }
