return { initial = "nap", states = {
  nap = { enter = function(npc) npc:stop() end, seen = function(npc, who) npc.memory.friend = who return "trail" end },
  trail = {
    enter = function(npc) npc:follow(npc.memory.friend, { arrive_radius = 1.5 }) end,
    lost = function(npc, who) if who.id == npc.memory.friend.id then return "nap" end end,
    blocked = function() return "nap" end,
  },
} }
