local param = npchost.param
local function is_point(p) return type(p) == "table" and type(p.x) == "number" and type(p.z) == "number" end
return {
  params = { role = param.choice("member", { "member", "alpha" }), slot = param.integer(0, { min = 0, max = 7 }) },
  initial = "rest",
  states = {
    rest = {
      enter = function(npc) npc:move_to(npc.home) end,
      seen = function(npc, who)
        if npc.params.role ~= "alpha" then return end
        npc.memory.prey = { x = who.x, z = who.z }
        npc:send("squad", "hunt", npc.memory.prey)
        return "hunt"
      end,
      message = function(npc, name, data)
        if name == "hunt" and is_point(data) then
          npc.memory.prey = npchost.offset({ x = data.x, z = data.z }, 45 * npc.params.slot, 2)
          return "hunt"
        end
      end,
    },
    hunt = { enter = function(npc) npc:move_to(npc.memory.prey, { speed = 5 }) npc:set_timer(8) end, timer = function() return "rest" end },
  },
}
