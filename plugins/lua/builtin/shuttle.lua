-- A lift, a ferry, a sliding door or a hazard. The game reads its velocity to carry a rider.
local own = require("npchost.own")
local param = npchost.param

---@param npc npchost.NPC
local function set_off(npc)
  local home, params = npc.home, npc.params
  local goal = home
  npc.memory.outward = not npc.memory.outward
  if npc.memory.outward then
    goal = { x = home.x + params.to.x, y = home.y + params.to.y, z = home.z + params.to.z }
  end
  npc:move_to(goal, { glide = true, ease = true, seconds = params.seconds })
end

return {
  help = "Eases between its start and an offset from it, ignoring the level",
  params = {
    to = param.point({ x = 4, y = 0, z = 0 }, {
      offset = true, min = -1e4, max = 1e4, help = "The offset of the far end, as [x, y, z]",
    }),
    seconds = param.range(2, 0.2, 3600, { help = "How long a leg takes" }),
    pause = param.range(0, 0, 3600, { help = "How long it waits at each end" }),
  },
  initial = "shuttle",
  states = {
    shuttle = {
      lines = { "All aboard." },
      enter = set_off,
      timer = own.timer(set_off),
      arrived = function(npc)
        if npc.params.pause > 0 then npc:set_timer(npc.params.pause) else set_off(npc) end
      end,
    },
  },
}
