local function is_point(p) return type(p) == "table" and type(p.x) == "number" and type(p.z) == "number" end
local function owner(npc)
  for _, who in ipairs(npc:perceived()) do
    if who.id == npc.memory.owner then return who end
  end
end
return {
  params = { speed = npchost.param.range(3.5, 0.5, 10) },
  initial = "stray",
  on = {
    signal = function(npc, name, data, from)
      if name == "interact" and from and not npc.memory.owner then
        npc.memory.owner = from.id
        return "heel"
      end
      if not from or from.id ~= npc.memory.owner then return end
      if name == "sit" then return "sit" end
      if name == "come" then return "heel" end
      if name == "fetch" and is_point(data) then
        npc.memory.stick = { x = data.x, z = data.z }
        return "fetch"
      end
    end,
  },
  states = {
    stray = {
      enter = function(npc) npc.memory.owner = nil npc:set_timer(4, { repeating = true }) end,
      timer = function(npc)
        local spot = npc:random_point(npc.home, 5)
        if spot then npc:move_to(spot) end
      end,
    },
    heel = {
      enter = function(npc) npc:watch(15) npc:set_timer(20) end,
      near = function(npc, who)
        if who.id == npc.memory.owner then
          npc:cancel_timer()
          npc:follow(who, { speed = npc.params.speed, arrive_radius = 1.5 })
        end
      end,
      far = function(npc, who) if who.id == npc.memory.owner then npc:set_timer(20) end end,
      timer = function(npc) if not owner(npc) then return "stray" end end,
    },
    sit = { enter = function(npc) npc:stop() end },
    fetch = {
      enter = function(npc) npc:move_to(npc.memory.stick, { speed = 2 * npc.params.speed }) end,
      arrived = function(npc) npc:emit("fetched") return "heel" end,
      blocked = function(npc) npc:say("Whine.") return "heel" end,
    },
  },
}
