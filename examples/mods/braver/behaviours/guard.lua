-- "base" is what this file overrides: the built-in guard, or an earlier mod's.
return npchost.extend(require("base"), {
  help = "A guard that shouts, and is slow to give up",
  params = { give_up_time = 8 },
  states = {
    chase = {
      run = function(npc)
        npc:say("For the keep!")
        npc:wait(3)
        npc:say("You cannot hide for ever!")
      end,
    },
  },
})
