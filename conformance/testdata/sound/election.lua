-- The lowest id that is still heard from leads.
return { states = { member = {
  enter = function(npc) npc.memory.heard = {} npc:set_timer(2, { repeating = true }) end,
  timer = function(npc)
    local leader = npc.id
    for id, at in pairs(npc.memory.heard) do
      if npc:time() - at > 5 then npc.memory.heard[id] = nil elseif id < leader then leader = id end
    end
    if leader ~= npc.memory.leader then npc:emit("leader", leader) end
    npc.memory.leader = leader
    npc:send("squad", "ping")
  end,
  message = function(npc, name, _, from)
    if not from then return end
    if name == "ping" then npc:send({ name = from.name }, "pong") end
    if name == "ping" or name == "pong" then npc.memory.heard[from.id] = npc:time() end
  end,
} } }
