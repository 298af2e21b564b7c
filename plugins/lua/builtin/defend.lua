local near = require("npchost.near")
local own = require("npchost.own")

local RETRY_SECONDS = 2

---@param npc npchost.NPC
local function go_home(npc)
  npc:move_to(npc.home, { speed = npc.params.speed })
  npc:face(npc.home_facing) -- a turn waits for the move to end
end

return require("npchost.hunter").behaviour({
  help = "Holds its home, and chases only a player near that",
  radius_help = "How near to its home a player may come",
  watch = function(npc) near.watch(npc, npc.params.radius, { at = npc.home }) end,
  from_home = true,
  calm = "defend",
  state = {
    lines = { "Keep your distance." },
    enter = go_home,
    arrived = function(npc, stopped_short)
      if stopped_short then npc:set_timer(RETRY_SECONDS) end
    end,
    blocked = function(npc) npc:set_timer(RETRY_SECONDS) end,
    timer = own.timer(go_home),
    signal = function(npc, name)
      if name == "shoved" then go_home(npc) end
    end,
  },
})
