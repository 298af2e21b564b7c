local NODES = {
  start = { text = "Well met.", choices = { "rumours", "bye" } },
  rumours = { text = "The mill is haunted.", choices = { "mill", "bye" } },
  mill = { text = "North of the bridge.", choices = { "start", "bye" } },
  bye = { text = "Farewell." },
}
local function show(npc, id)
  npc.memory.node = id
  npc:say(NODES[id].text)
  if not NODES[id].choices then return "idle" end
  npc:emit("choices", NODES[id].choices)
  npc:set_timer(60)
end
return { initial = "idle", states = {
  idle = { signal = function(_, name) if name == "interact" then return "talk" end end },
  talk = {
    enter = function(npc) return show(npc, "start") end,
    signal = function(npc, name, data)
      local next_id = name == "choose" and type(data) == "number" and NODES[npc.memory.node].choices[data]
      if next_id then return show(npc, next_id) end
    end,
    timer = function() return "idle" end,
  },
} }
