local QUESTS = { { id = "rats", kill = "rat", need = 5, reward = 10 }, { id = "wolves", kill = "wolf", need = 3, reward = 40 } }
local MOST = 300
local function record(npc, name)
  local m = npc.memory
  m.players, m.order = m.players or {}, m.order or {}
  if not m.players[name] then
    m.players[name] = { quest = 1, kills = 0 }
    table.insert(m.order, name)
    if #m.order > MOST then m.players[table.remove(m.order, 1)] = nil end
  end
  return m.players[name]
end
return { states = { waiting = { signal = function(npc, name, data, from)
  if not from or not from.player then return end
  local progress = record(npc, from.name)
  local quest = QUESTS[progress.quest]
  if not quest then return npc:say("Nothing more for you.") end
  if name == "killed" and type(data) == "table" and data.kind == quest.kill then
    progress.kills = progress.kills + 1
  elseif name == "interact" and progress.kills >= quest.need then
    npc:emit("reward", { gold = quest.reward, quest = quest.id })
    progress.quest, progress.kills = progress.quest + 1, 0
  elseif name == "interact" then
    npc:say(("Slay %d more of the %s."):format(quest.need - progress.kills, quest.id))
  end
end } } }
