-- Walking round home in a circle, for orbit and prowl.
local own = require("npchost.own")
local circle = {}

-- A step is a whole number of ticks at the usual rates, so it loses no speed between steps.
local STEP_SECONDS = 0.3
local WIDEST_STEP_DEGREES = 30
local RETRY_SECONDS = 0.5

---Returns a state that circles home at half of the parameter radius, toward rising angles.
---@param pace number the share of the parameter speed that it walks at
---@param line string
---@return npchost.State
function circle.state(pace, line)
  ---@param npc npchost.NPC
  local function step(npc)
    local radius, speed = npc.params.radius / 2, npc.params.speed * pace
    local degrees = math.min(math.deg(speed * STEP_SECONDS / radius), WIDEST_STEP_DEGREES)
    npc.memory.angle = (npc.memory.angle + degrees) % 360
    npc:move_to(npchost.offset(npc.home, npc.memory.angle, radius), { speed = speed, returnable = true })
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
    blocked = function(npc)
      npc.memory.angle = npc.memory.angle + WIDEST_STEP_DEGREES
      npc:set_timer(RETRY_SECONDS)
    end,
    timer = own.timer(step),
  }
end

return circle
