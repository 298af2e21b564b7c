return { params = { gold = 25 }, initial = "shut", states = {
  shut = { enter = function(npc) npc:set_body({ solid = true, prompt = "Open" }) end,
    signal = function(_, name) if name == "interact" then return "looted" end end },
  looted = { enter = function(npc) npc:set_body({ prompt = false }) npc:emit("loot", { gold = npc.params.gold }) end },
} }
