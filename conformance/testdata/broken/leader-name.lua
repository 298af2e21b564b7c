return { params = { leader = "" }, states = { idle = {
  enter = function(npc)
    if npc.params.leader ~= "" then npc:send({ name = npc.params.leader }, "join", { slot = npc.id }) end
  end,
  message = function(npc, name, data, from)
    if name == "join" then
      table.insert(npc.memory.members, from.name) -- real
    end
  end,
} } }
