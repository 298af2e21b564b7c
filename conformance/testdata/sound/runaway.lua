-- Runs to its hiding place when it sees anyone, and stays there.
return { params = { den = npchost.param.post() }, initial = "feed", states = {
  feed = { seen = function() return "run" end, heard = function() return "run" end },
  run = {
    enter = function(npc) npc:move_to(npc:post(npc.params.den) or npc.home, { speed = 6 }) end,
    arrived = function() return "gone" end, blocked = function() return "gone" end,
  },
  gone = { enter = function(npc) npc:emit("despawn") end },
} }
