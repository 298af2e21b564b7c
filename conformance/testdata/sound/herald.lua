return { initial = "waiting", states = {
  waiting = { seen = function(npc) npc:say("The king is dead!") return "done" end },
  done = {},
} }
