local param = npchost.param
local DAY = 1200
local function phase(npc)
  local hour = npc:time() % DAY / DAY * 24 + 8
  if hour < 17 then return "work" elseif hour < 22 then return "tavern" end
  return "sleep"
end
local function going(place)
  return { enter = function(npc)
    npc:move_to(npc:post(npc.params[place]) or npc.home)
    npc:set_timer(10, { repeating = true })
  end }
end
return {
  params = { field = param.post(), inn = param.post(), bed = param.post() },
  initial = "work",
  on = { timer = phase },
  states = { work = going("field"), tavern = going("inn"), sleep = going("bed") },
}
