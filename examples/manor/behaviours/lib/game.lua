-- What several of the manor's behaviours share.
local game = {}

---Ends the game, unless it is over. The viewer shows the fact "ending".
---@param npc npchost.NPC
---@param won boolean
---@param text string
function game.finish(npc, won, text)
  if npc:fact("ending") then return end
  npc:set_fact("ending", { won = won, text = text }, { world = true })
  npc:emit(won and "won" or "lost")
end

---@param npc npchost.NPC
---@return number
function game.hour(npc)
  local hour = npc:fact("hour")
  return type(hour) == "number" and hour % 24 or 0
end

---Returns a copy of the thief's keys. The host lets a player open the doors that the fact "keys" fits.
---@param npc npchost.NPC
---@return string[]
function game.keys(npc)
  local held, keys = npc:fact("keys"), {}
  for i, key in ipairs(type(held) == "table" and held or {}) do keys[i] = key end
  return keys
end

---@param npc npchost.NPC
---@param wanted string
---@return boolean
function game.has_key(npc, wanted)
  for _, key in ipairs(game.keys(npc)) do
    if key == wanted then return true end
  end
  return false
end

---Starts the watch that tells a thing when a player can reach it. A prompt counts from further off than this.
---@param npc npchost.NPC
function game.watch_reach(npc)
  npc:watch(1.4, { release = 1.6, needs_line = true })
end

---@param npc npchost.NPC
function game.withdraw_prompt(npc)
  npc:set_body({ prompt = false })
end

return game
