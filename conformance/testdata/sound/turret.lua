local param = npchost.param
return {
  params = { rate = param.range(4, 0.1, 20), clip = param.integer(12, { min = 1, max = 200 }), hp = param.range(50, 1, 1000) },
  initial = "scan",
  on = { signal = function(npc, name, data)
    if name == "emp" then return "off" end
    if name ~= "hit" then return end
    local damage = type(data) == "table" and tonumber(data.damage) or 1
    npc.memory.damage = (npc.memory.damage or 0) + math.max(damage, 0)
    if npc.memory.damage >= npc.params.hp then return "wreck" end
  end },
  states = {
    scan = {
      enter = function(npc)
        if npc:target() then return "fire" end
        npc:turn(90, 2)
        npc:set_timer(2, { repeating = true })
      end,
      timer = function(npc) npc:turn(90, 2) end,
      seen = function(npc, who) if not npc:has_tag(who, "friendly") then return "fire" end end,
    },
    fire = {
      enter = function(npc) npc:set_timer(1 / npc.params.rate, { repeating = true }) end,
      timer = function(npc)
        local target = npc:target()
        if not target then return "scan" end
        npc:face(target)
        npc:emit("shot", { at = target.name })
        npc:noise(15, { name = "gunfire" })
        npc.memory.fired = (npc.memory.fired or 0) + 1
        if npc.memory.fired >= npc.params.clip then return "reload" end
      end,
    },
    reload = { enter = function(npc) npc.memory.fired = 0 npc:set_timer(2) end, timer = function() return "scan" end },
    off = { enter = function(npc) npc:set_timer(10) end, timer = function() return "scan" end },
    wreck = { enter = function(npc) npc:stop() npc:emit("destroyed") end, signal = function() end },
  },
}
