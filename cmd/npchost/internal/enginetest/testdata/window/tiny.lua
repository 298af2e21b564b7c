return {
  initial = "halving",
  states = {
    halving = {
      tick = function(npc)
        npc.memory.tiny = 1e-300 / (1e10 + npc:time())
      end,
    },
  },
}
