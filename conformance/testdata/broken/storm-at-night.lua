-- A lamplighter who needs two facts at once, one of them the player's.
return { initial = "idle", states = {
  idle = { seen = function(npc, target)
    local weather, lamp = npc:fact("weather"), npc:fact("lamp", target)
    if weather == "storm" and lamp == false then
      npc:say(npc.memory.warning.text) -- made up
    end
  end },
} }
