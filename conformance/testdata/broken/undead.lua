return { states = { idle = { seen = function(npc, who)
  if npc:has_tag(who, "undead") and npc:has_tag(npc.id, "priest") then
    npc:say("Begone, " .. who.kind) -- real
  end
end } } }
