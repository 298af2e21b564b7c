return { params = { radius = 6 }, states = { roam = {
  enter = function(npc) npc:move_to(npc:random_point(npc.home, npc.params.radius) or npc.home) end,
  arrived = function(npc) npc:set_timer(1 + npc:random() * 3) end,
  blocked = function(npc) npc:set_timer(1) end,
  timer = function(npc) npc:move_to(npc:random_point(npc.home, npc.params.radius) or npc.home) end,
} } }
