local MOODS = { { name = "calm" }, { name = "cross" } }

return {
  params = { greeting = "Hello.", fails = false },
  states = {
    count = {
      enter = function(npc)
        local shared = { 1, 2 }
        npc.memory = { beats = 0, mood = MOODS[2], a = shared, b = shared, sparse = { [9000] = true } }
        npc:set_body({ solid = true, prompt = "Talk" })
        npc:watch(30, { name = "hall" })
        npc:set_timer(0.25, { name = "beat", repeating = true })
      end,
      timer = function(npc)
        local memory = npc.memory
        assert(not npc.params.fails, "it was told to fail")
        memory.beats = memory.beats + 1
        npc:send({ name = "ada" }, "beat", { memory.beats })
        print(npc.params.greeting, memory.beats, memory.mood == MOODS[2], memory.a == memory.b, memory.sparse[9000])
      end,
    },
  },
}
