-- A warden in a chase blows his whistle, and at that every lamp in the house is lit.
return npchost.extend(require("base"), {
  params = { whistle_delay = npchost.param.range(1, 0, 60, { help = "How long it chases before it whistles" }) },
  states = {
    chase = {
      run = function(npc)
        npc:wait(npc.params.whistle_delay)
        npc:say("Pheeep! Lights, there!")
        npc:send({ tag = "lamp" }, "light")
      end,
    },
  },
})
