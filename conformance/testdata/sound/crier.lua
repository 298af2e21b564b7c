local param = npchost.param
return { params = { news = param.list({ "Taxes are up.", "The bridge is out." }, { of = "string" }), every = 20 }, states = { cry = {
  enter = function(npc) npc:set_timer(npc.params.every, { repeating = true }) end,
  timer = function(npc)
    local news = npc.params.news
    if #news == 0 then return end
    npc.memory.i = (npc.memory.i or 0) % #news + 1
    npc:say(news[npc.memory.i])
    npc:noise(12, { name = "cry" })
  end,
} } }
