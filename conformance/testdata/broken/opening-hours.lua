-- A shop that follows the clock, and trusts the game to keep it a number.
local function decide(npc, hour)
  return hour >= 8 and "open" or "shut" -- made up
end

local function enter(npc) npc:watch_fact("hour") end

return { initial = "shut", on = { enter = enter, changed = function(npc, _, hour) return decide(npc, hour) end },
  states = { shut = {}, open = {} } }
