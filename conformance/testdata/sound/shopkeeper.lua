local param = npchost.param
local WARES = { bread = { price = 2, stock = 12 }, rope = { price = 9, stock = 3 }, lantern = { price = 25, stock = 1 } }

local function restock(npc)
  npc.memory.stock = {}
  for item, ware in pairs(WARES) do npc.memory.stock[item] = ware.stock end
end

local function sell(npc, data, buyer)
  if type(data) ~= "table" or type(data.item) ~= "string" then return end
  local ware, count = WARES[data.item], data.count or 1
  if not ware or type(count) ~= "number" or count < 1 or count % 1 ~= 0 then return npc:say("I don't sell that.") end
  if npc.memory.stock[data.item] < count then return npc:say("Sold out.") end
  local cost = math.ceil(ware.price * count * npc.params.markup)
  if type(data.gold) ~= "number" or data.gold < cost then return npc:say(("That's %d gold."):format(cost)) end
  npc.memory.stock[data.item] = npc.memory.stock[data.item] - count
  npc:emit("sold", { item = data.item, count = count, cost = cost, to = buyer and buyer.name })
end

return {
  params = { markup = param.range(1.2, 0.1, 10), counter = param.post() },
  initial = "open",
  states = {
    open = {
      enter = function(npc)
        if not npc.memory.stock then restock(npc) end
        npc:set_body({ prompt = "Trade" })
        npc:move_to(npc:post(npc.params.counter) or npc.home)
      end,
      signal = function(npc, name, data, from)
        if name == "interact" and from then
          npc.memory.customer = from.id
          npc:face(from)
          return "trading"
        elseif name == "dusk" then return "closed" end
      end,
    },
    trading = {
      enter = function(npc) npc:emit("shop_open", npc.memory.stock) npc:set_timer(30) end,
      signal = function(npc, name, data, from)
        if name == "buy" then sell(npc, data, from) elseif name == "leave" then return "open" end
      end,
      lost = function(npc, who) if who.id == npc.memory.customer then return "open" end end,
      timer = function() return "open" end,
      exit = function(npc) npc.memory.customer = nil npc:emit("shop_close") end,
    },
    closed = {
      enter = function(npc) npc:set_body({ prompt = false }) end,
      signal = function(npc, name) if name == "dawn" then restock(npc) return "open" end end,
    },
  },
}
