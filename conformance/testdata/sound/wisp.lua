local param = npchost.param
return { params = { radius = param.range(2, 0.5, 10) }, states = { circle = {
  tick = function(npc, dt)
    npc.memory.angle = ((npc.memory.angle or 0) + 60 * dt) % 360
    local at = npchost.offset(npc.home, npc.memory.angle, npc.params.radius)
    at.y = 1.5 + 0.3 * math.sin(npc:time())
    npc:move_to(at, { glide = true, speed = 8 })
  end,
} } }
