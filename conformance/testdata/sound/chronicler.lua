local function log(npc, entry)
  local m = npc.memory
  m.ring, m.at = m.ring or {}, (m.at or 0) % 600 + 1
  m.ring[m.at] = { time = npc:time(), what = entry }
end
return { states = { write = {
  seen = function(npc, who) log(npc, who.name) end,
  heard = function(npc, noise) log(npc, noise.name) end,
  signal = function(npc, name) log(npc, name) end,
} } }
