return { initial = "dock", states = {
  dock = { signal = function(npc, name, data)
    if name == "pay" and type(data) == "table" and type(data.to) == "string" and npc:post(data.to) then npc.memory.to = data.to return "sail" end
  end },
  sail = { enter = function(npc) npc:move_to(npc:post(npc.memory.to), { glide = true, seconds = 5 }) end, arrived = function() return "dock" end },
} }
