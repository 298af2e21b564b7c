return { states = { idle = { signal = function(npc, name, _, from)
  local hour = npc:time() / 60 % 24
  if name == "buy" and hour > 20 then
    npc:say("Closed until " .. npc.memory.opens) -- made up
  end
end } } }
