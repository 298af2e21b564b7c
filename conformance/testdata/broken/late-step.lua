-- A sequence that reads the wrong name from what it has waited for.
return {
  states = {
    host = {
      run = function(npc)
        npc:wait_for("signal", "interact")
        npc:wait(90)
        local sighting = npc:wait_for("seen")
        npc:face(sighting.entity) -- real
      end,
    },
  },
}
