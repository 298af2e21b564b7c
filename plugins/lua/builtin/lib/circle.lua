-- Walking round home in a circle, for orbit and prowl.
local circle = {}

local STEP_DEGREES = 10
local RETRY_SECONDS = 0.5

---Returns a state that circles home at half of the parameter radius, toward rising angles.
---@param pace number the share of the parameter speed that it walks at
---@param line string
---@return npchost.State
function circle.state(pace, line)
  ---@param npc npchost.NPC
  local function step(npc)
    local memory, params = npc.memory, npc.params
    memory.angle = (memory.angle + STEP_DEGREES) % 360
    npc:move_to(npchost.offset(npc.home, memory.angle, params.radius / 2), { speed = params.speed * pace })
  end

  return {
    lines = { line },
    enter = function(npc)
      -- It joins the circle where that is nearest.
      local here = npc:position()
      local at_home = npchost.distance(here, npc.home) == 0
      npc.memory.angle = at_home and npc.home_facing or npchost.bearing(npc.home, here)
      step(npc)
    end,
    arrived = step,
    blocked = function(npc) npc:set_timer(RETRY_SECONDS) end,
    timer = step,
  }
end

return circle
