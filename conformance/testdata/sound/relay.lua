return { states = { idle = {
  seen = function(npc, who) if npc:time() > (npc.memory.next or 0) then npc.memory.next = npc:time() + 5 npc:send("squad", "alert", { ttl = 2 }) end end,
  message = function(npc, name, data)
    if name ~= "alert" or type(data) ~= "table" or type(data.ttl) ~= "number" then return end
    if data.ttl > 0 then npc:send("squad", "alert", { ttl = data.ttl - 1 }) end
  end,
} } }
