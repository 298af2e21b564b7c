-- A duellist whose swing the game may fail.
return { initial = "idle", states = {
  idle = { seen = function(npc, target)
    npc:act("swing", { target = target })
  end, acted = function(npc, _, succeeded)
    if not succeeded then
      npc:say(npc.memory.taunts[1]) -- real
    end
  end },
} }
