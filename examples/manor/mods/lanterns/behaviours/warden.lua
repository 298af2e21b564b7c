-- A warden who searches lights a lantern, and puts it out a little after he has gone back to his round.
return npchost.extend(require("base"), {
  params = { lantern = npchost.param.range(5, 0, 16, { help = "How far its lantern's light reaches" }) },
  states = {
    give_up = { enter = function(npc) npc:set_fact("glow", npc.params.lantern) end },
    patrol = {
      enter = function(npc)
        if npc:fact("glow", npc) then npc:set_timer(5, "delay") end
      end,
      timers = { delay = function(npc) npc:set_fact("glow", nil) end },
    },
  },
})
