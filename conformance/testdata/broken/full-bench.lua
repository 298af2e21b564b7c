return { initial = "tired", states = { tired = {
  enter = function(npc)
    local seat = npc:find_points({ tag = "seat" })[1]
    if not seat then return end
    npc:claim(seat)
    npc:move_to(seat)
  end,
  arrived = function(npc)
    npc:say("I sit on " .. npc.memory.seat) -- real: it never noted the seat
  end,
} } }
