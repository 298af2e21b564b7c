local PRICES = { sword = 30, shield = 20 }
return { initial = "idle", states = {
  idle = { signal = function(_, name) if name == "interact" then return "trade" end end },
  trade = { enter = function(npc) npc:set_timer(20) end, timer = function() return "idle" end,
    signal = function(npc, name, data)
      if name ~= "sell" or type(data) ~= "table" or type(data.item) ~= "string" then return end
      npc:emit("pay", PRICES[data.item] / 2) -- made up
    end },
} }
