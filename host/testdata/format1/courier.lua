return { states = { run = {
  enter = function(npc)
    npc.memory = { letters = npc.id, bag = { "wax", "ink" } }
    npc:set_timer(20, { name = "home", outlive = true })
    npc:move_to({ x = 12 + 2 * (npc.id - 6), z = 7.5 })
  end,
  signal = function() error("it cannot read") end,
  arrived = function(npc) npc:say("Delivered " .. npc.memory.letters) end,
} } }
