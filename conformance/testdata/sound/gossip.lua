-- Passes a new rumour on, but no more often than every 2 s.
local function learn(npc, text)
  local known = npc.memory.known or {}
  npc.memory.known = known
  for _, old in ipairs(known) do if old == text then return end end
  known[#known + 1] = text
  if #known > 40 then table.remove(known, 1) end
  if npc:time() < (npc.memory.quiet_until or 0) then return end
  npc.memory.quiet_until = npc:time() + 2
  npc:send("squad", "rumour", { text = text })
end
return { states = { chat = {
  seen = function(npc, who) learn(npc, who.name .. " is in town") end,
  message = function(npc, name, data)
    if name == "rumour" and type(data) == "table" and type(data.text) == "string" and #data.text < 200 then learn(npc, data.text) end
  end,
  signal = function(npc, name)
    local known = npc.memory.known
    if name == "interact" and known then npc:say(known[math.random(#known)]) end
  end,
} } }
