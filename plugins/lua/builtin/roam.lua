-- Walks to random places, keeping away from other NPCs and from where they are going.
local alert = require("npchost.alert")
local own = require("npchost.own")
local pause = require("npchost.pause")
local param = npchost.param

-- Each point that it tries costs 1, and more the more NPCs are there, up to all its effort in a crush.
-- Finding none takes the host longest, so that costs more.
local EFFORT, MISS, CRUSH = 64, 8, 16
local RETRY_SECONDS, LEAST_SECONDS_BETWEEN_PICKS = 2, 0.25

-- Why it had to settle for less, by the grade of its best point.
local COMPLAINTS = {
  "no reachable place to roam to; is the zone walled off?",
  "no place is min_radius away, so it takes a nearer one",
  "no place keeps its separation from other NPCs, so it takes a closer one",
}
local NOTHING, REACHABLE, FAR_ENOUGH, GOOD = 1, 2, 3, 4

---@param npc npchost.NPC
---@param from npchost.Point
---@param point npchost.Point?
---@return integer grade, number cost
local function grade(npc, from, point)
  local params = npc.params
  if not point then return NOTHING, MISS end
  if npchost.distance(from, point) < params.min_radius then return REACHABLE, 1 end
  local others = params.separation > 0 and npc:count_nearby(params.separation, point, CRUSH) or 0
  return others > 0 and FAR_ENOUGH or GOOD, 1 + EFFORT * others * others / (CRUSH * CRUSH)
end

---@param npc npchost.NPC
local function walk(npc)
  local memory, now = npc.memory, npc:time()
  local too_early = (memory.next_pick or 0) - now
  local is_other_clock = too_early > 2 * LEAST_SECONDS_BETWEEN_PICKS -- that of a world which it has left
  if too_early > 0 and not is_other_clock then return npc:set_timer(too_early) end
  memory.next_pick = now + LEAST_SECONDS_BETWEEN_PICKS

  local params, from = npc.params, npc:position()
  local zone = npc:zone(params.zone)
  local center, radius = zone or npc.home, zone and zone.radius or params.max_radius

  local best, best_grade, effort = nil, NOTHING, 0.0
  while best_grade < GOOD and effort < EFFORT do
    local point = npc:random_point(center, radius)
    local point_grade, cost = grade(npc, from, point)
    if point_grade > best_grade then best, best_grade = point, point_grade end
    effort = effort + cost
  end

  if best_grade < (memory.worst or GOOD) then
    memory.worst = best_grade
    npc:log(COMPLAINTS[best_grade])
  end
  if best then
    npc:move_to(best, { speed = params.speed, arrive_radius = params.arrive_radius, returnable = true })
  else
    npc:set_timer(RETRY_SECONDS)
  end
end

return alert.behaviour({
  help = "Walks to random places in a zone, and chases a player that it notices",
  params = {
    zone = param.zone({ help = "Where it roams; without one, round its home" }),
    max_radius = param.range(12, 0, 10000, { help = "How far from home it goes when it has no zone" }),
    min_radius = param.range(3, 0, 10000, { help = "The shortest walk" }),
    separation = param.range(6, 0, 100, { help = "How far its goals keep from other NPCs and their goals" }),
    move_delay = pause.delay(2),
    move_delay_jitter = pause.jitter(3),
  },
  initial = "roam",
  states = {
    roam = {
      lines = { "Nothing to report." },
      enter = walk,
      timer = own.timer(walk),
      arrived = function(npc)
        if not pause.start(npc) then walk(npc) end
      end,
      blocked = function(npc) npc:set_timer(RETRY_SECONDS) end,
    },
  },
})
