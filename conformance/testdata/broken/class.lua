local Shop = {}
Shop.__index = Shop
function Shop.new() return setmetatable({ cart = {} }, Shop) end
function Shop:on_add(data) if type(data) == "table" and type(data.item) == "string" and #self.cart < 5 then table.insert(self.cart, data) end end
function Shop:on_checkout()
  local total = 0
  for _, line in ipairs(self.cart) do
    total = total + line.price -- made up
  end
  self.cart = {}
end
return { states = { idle = { enter = function(npc) npc.memory.shop = Shop.new() end, signal = function(npc, name, data)
  local method = npc.memory.shop["on_" .. name]
  if method then method(npc.memory.shop, data) end
end } } }
