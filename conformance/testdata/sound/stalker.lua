return { states = { hunt = { tick = function(npc)
  local t = npc:target()
  if t then npc:face(t) if t.distance > 3 then npc:follow(t, { arrive_radius = 3 }) end end
end } } }
