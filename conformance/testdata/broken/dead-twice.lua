return { initial = "alive", on = { signal = function(npc, name)
  if name == "die" then
    npc:emit("drop", npc.memory.loot[1]) -- made up
    npc.memory.loot = nil
    return "dead"
  end
end }, states = { alive = { enter = function(npc) npc.memory.loot = { "gem" } end }, dead = {} } }
