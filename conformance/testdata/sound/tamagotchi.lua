local FOODS = { apple = 10, steak = 40 }
return { initial = "happy", on = {
  timer = function(npc)
    npc.memory.hunger = math.min((npc.memory.hunger or 0) + 1, 100)
    return npc.memory.hunger >= 100 and "dead" or npc.memory.hunger > 50 and "hungry" or "happy"
  end,
  signal = function(npc, name, data)
    local value = name == "feed" and type(data) == "table" and FOODS[data.food]
    if value then npc.memory.hunger = math.max((npc.memory.hunger or 0) - value, 0) end
  end,
}, states = {
  happy = { enter = function(npc) npc:set_timer(0.1, { repeating = true }) end },
  hungry = { enter = function(npc) npc:say("Feed me") npc:set_timer(0.1, { repeating = true }) end },
  dead = { enter = function(npc) npc:say("x_x") end },
} }
