local function amount_of(data)
  local n = type(data) == "table" and data.amount
  return type(n) == "number" and n > 0 and n < 1e9 and math.floor(n) or nil
end
local ACTIONS = {
  deposit = function(balance, n) return balance + n end,
  withdraw = function(balance, n) return balance >= n and balance - n or nil end,
}
return { states = { desk = { signal = function(npc, name, data, from)
  local action, n = ACTIONS[name], amount_of(data)
  if not (action and n and from) then return end
  local balance = action(npc.memory[from.name] or 0, n)
  if not balance then return npc:say("You lack the funds.") end
  npc.memory[from.name] = balance > 0 and balance or nil
  npc:emit("balance", balance)
end } } }
