-- The pause between walks, for a behaviour with the parameters move_delay and
-- move_delay_jitter. The jitter keeps a group out of lockstep.
local pause = {}

---@param default number
function pause.delay(default)
  return npchost.param.range(default, 0, 3600, { help = "The pause at each point" })
end

---@param default number
function pause.jitter(default)
  return npchost.param.range(default, 0, 3600, { help = "The most that chance adds to a pause" })
end

---Sets the timer for a pause, and returns false if there is to be none.
---@param npc npchost.NPC
---@return boolean
function pause.start(npc)
  local params = npc.params
  local seconds = params.move_delay
  if params.move_delay_jitter > 0 then
    seconds = seconds + params.move_delay_jitter * npc:random()
  end
  if seconds > 0 then npc:set_timer(seconds) end
  return seconds > 0
end

return pause
