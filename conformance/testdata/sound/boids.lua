return { params = { speed = 2 }, states = { fly = {
  enter = function(npc) npc:set_timer(0.25, { repeating = true }) npc.memory.heading = npc:random() * 360 end,
  timer = function(npc)
    local here, heading = npc:position(), npc.memory.heading
    local others = npc:nearby(5)
    if others[1] then
      heading = others[1].distance < 1.2 and npchost.bearing(others[1], here) or npchost.bearing(here, others[1].goal or others[1])
    end
    if npchost.distance(here, npc.home) > 8 then heading = npchost.bearing(here, npc.home) end
    npc.memory.heading = heading
    npc:move_to(npchost.offset(here, heading, 2), { speed = npc.params.speed })
  end,
  blocked = function(npc) npc.memory.heading = npc.memory.heading + 135 end,
} } }
