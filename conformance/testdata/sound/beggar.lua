return { states = { beg = {
  enter = function(npc) npc:watch(4) end,
  near = function(npc, who) npc:face(who) npc:say("Spare a coin?") end,
  far = function(npc) npc:say("Miser.") end,
  seen = function(npc) npc:say("You there!") end,
  signal = function(npc, name, data) if name == "give" and type(data) == "number" and data > 0 then npc:say("Bless you.") end end,
} } }
