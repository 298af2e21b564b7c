local param = npchost.param
return {
  params = { range = param.range(6, 1, 20), beat = param.range(0.5, 0.2, 5) },
  initial = "graze",
  states = {
    graze = {
      enter = function(npc) npc:set_timer(npc.params.beat, { repeating = true }) npc:watch(3) end,
      timer = function(npc)
        local here, x, z, n = npc:position(), 0, 0, 0
        for _, other in ipairs(npc:nearby(npc.params.range)) do x, z, n = x + other.x, z + other.z, n + 1 end
        local middle = n > 0 and { x = x / n, z = z / n } or npc.home
        if npchost.distance(here, middle) > 2.5 then npc:move_to(middle, { speed = 1, arrive_radius = 2 }) end
      end,
      near = function(npc, who)
        npc.memory.threat = { x = who.x, z = who.z }
        npc:send("squad", "scatter", npc.memory.threat)
        return "flee"
      end,
      message = function(npc, name, data)
        if name ~= "scatter" or type(data) ~= "table" or type(data.x) ~= "number" or type(data.z) ~= "number" then return end
        npc.memory.threat = { x = data.x, z = data.z }
        return "flee"
      end,
    },
    flee = {
      enter = function(npc)
        local here = npc:position()
        npc:move_to(npchost.offset(here, npchost.bearing(npc.memory.threat, here), 6), { speed = 5 })
        npc:set_timer(3)
      end,
      timer = function() return "graze" end,
    },
  },
}
