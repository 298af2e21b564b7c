-- The clock keeps the rules that belong to nobody: the hours pass, dawn ends the game, and running is loud.
local game = require("lib.game")
local param = npchost.param

local DAWN = 6
local TWILIGHT = { [4] = 0.2, [5] = 0.35, [6] = 0.6 } -- the world's light, by the hour
local STRIDE_SECONDS = 0.4
local RUNNING = 4.5 -- metres a second; a player walks at 3 and runs at 6.5

---@param npc npchost.NPC
local function strike(npc)
  local hour = (game.hour(npc) + 1) % 24
  npc:set_fact("hour", hour, { world = true })
  if TWILIGHT[hour] then npc:set_fact("light", TWILIGHT[hour], { world = true }) end
  if hour == DAWN then game.finish(npc, false, "Dawn has come, and the whole house is up.") end
end

---@param npc npchost.NPC
local function sound_footsteps(npc)
  local before, now = npc.memory.places or {}, {}
  for _, player in ipairs(npc:perceived()) do
    local last = before[player.id]
    if last and npchost.distance(last, player) > RUNNING * STRIDE_SECONDS then
      npc:noise(npc.params.footstep_range, { at = player, name = "footsteps" })
    end
    now[player.id] = { x = player.x, z = player.z }
  end
  npc.memory.places = now
end

---@type npchost.Behaviour
return {
  help = "Moves the fact hour on, ends the game at dawn, and gives a running player footsteps",
  params = {
    hour_seconds = param.range(30, 1, 3600, { help = "How long an hour lasts" }),
    footstep_range = param.range(7, 0, 20, { help = "How far running is heard" }),
  },
  states = {
    ticking = {
      enter = function(npc)
        npc:watch(50) -- so that it perceives every player in the grounds
        npc:set_timer(npc.params.hour_seconds, { name = "hour", repeating = true })
        npc:set_timer(STRIDE_SECONDS, { name = "stride", repeating = true })
      end,
      timers = { hour = strike, stride = sound_footsteps },
    },
  },
}
