return { initial = "idle", states = {
  idle = { signal = function(npc, name, data)
    if name == "list_item" and type(data) == "table" and type(data.item) == "string" then
      npc.memory.lot = { item = data.item, price = tonumber(data.reserve) or 1 }
      return "bidding"
    end
  end },
  bidding = {
    enter = function(npc) npc:say("Next: " .. npc.memory.lot.item) npc:set_timer(15) end,
    signal = function(npc, name, data, from)
      local lot = npc.memory.lot
      if name == "bid" and from and type(data) == "number" and data > lot.price then lot.price, lot.buyer = data, from.name npc:set_timer(15) end
    end,
    timer = function(npc) npc:emit("sold", npc.memory.lot) return "idle" end,
  },
} }
