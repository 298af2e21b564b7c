local param = npchost.param
local function go(place) return function(npc) npc:move_to(npc:post(npc.params[place]) or npc.home) end end
local function after(seconds) return function(npc) npc:set_timer(seconds) end end
return { params = { mine = param.post(), store = param.post() }, initial = "out", states = {
  out = { enter = go("mine"), arrived = function() return "dig" end, blocked = after(5), timer = go("mine") },
  dig = { enter = after(6), timer = function() return "back" end },
  back = { enter = go("store"), arrived = function(npc) npc:emit("ore") return "out" end, blocked = after(5), timer = go("store") },
} }
