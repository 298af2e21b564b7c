local param = npchost.param
local function hurt(npc, name, data)
  if name ~= "damaged" or type(data) ~= "table" or type(data.amount) ~= "number" then return end
  npc.memory.hp = (npc.memory.hp or npc.params.hp) - data.amount
  if npc.memory.hp <= 0 then return "dead" end
  if npc.memory.hp < npc.params.hp / 3 then return "enraged" end
  return "fight"
end
local function fighting(pause)
  return { signal = hurt, enter = function(npc) npc:set_timer(pause, { repeating = true }) end, timer = function(npc)
    local target = npc:target()
    if not target then return npc:turn(120) end
    if target.distance < 2 then npc:emit("smash", { target = target.id }) else npc:follow(target) end
  end }
end
return { params = { hp = param.range(5000, 1, 100000) }, initial = "dormant", states = {
  dormant = { signal = hurt, seen = function() return "fight" end },
  fight = fighting(2), enraged = fighting(0.7),
  dead = { enter = function(npc) npc:stop() npc:emit("died") end },
} }
