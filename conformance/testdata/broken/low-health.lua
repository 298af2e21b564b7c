return { initial = "fight", states = {
  fight = { signal = function(npc, name, data)
    if name ~= "damaged" or type(data) ~= "table" or type(data.amount) ~= "number" then return end
    npc.memory.hp = (npc.memory.hp or 4000) - math.min(math.max(data.amount, 0), 50)
    if npc.memory.hp < 500 then return "flee" end
  end },
  flee = { enter = function(npc)
    npc:move_to(npc.memory.refuge) -- made up
  end },
} }
