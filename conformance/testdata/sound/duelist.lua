return { params = { hp = 100 }, initial = "idle", on = { signal = function(npc, name, data, from)
  if name == "hit" and npc.state ~= "down" then
    npc.memory.hp = (npc.memory.hp or npc.params.hp) - (type(data) == "table" and type(data.amount) == "number" and data.amount or 10)
    if npc.memory.hp <= 0 then return "down" end
    if from then npc.memory.foe = from return "fight" end
  end
end }, states = {
  idle = { enter = function(npc) npc:move_to(npc.home) end },
  fight = { enter = function(npc) npc:move_to(npc.memory.foe) end, arrived = function() return "idle" end, blocked = function() return "idle" end },
  down = {},
} }
