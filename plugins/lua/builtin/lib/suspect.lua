-- What the warden makes of those in its sight: whom it is after, and how sure it is.
--
-- It keeps these in npc.memory:
--   quarry     the id of the one it is after, while it can make that one out
--   last       the last known position, and heading the way that the quarry faced there
--   suspicion  from 0 to 1, which means sure
--   clarity    how well it saw the quarry when it last looked, which was at looked_at
--   is_plain   that it is sure of its quarry, sees nobody else, and knows nothing of light
local recall = require("npchost.recall")
local suspect = {}

local FAINTEST = 0.1     -- anyone less clear than this goes unnoticed
local FAR_CLARITY = 0.25 -- distance alone never makes someone less clear than this
local ARMS_LENGTH = 0.8  -- between bodies; no darkness hides someone so near
local MOST_WEIGHED = 6   -- of a crowd, it weighs only the nearest and its quarry
local RUNNING = 6.5      -- metres a second
-- The seconds between two looks: while suspicion builds, while it makes out nobody, and once it is sure.
local GLANCE, IDLE_GLANCE, LONG_GLANCE = 0.25, 0.5, 1.5

local distance = npchost.distance

---Returns how far a place is inside the leash, which is tied to its home and to its present stretch of path.
---@param npc npchost.NPC
---@param place npchost.Point
---@return number metres below 0 for a place outside
local function slack_at(npc, place)
  local params, home = npc.params, npc.home
  local slack = params.leash - distance(home, place)
  local path = slack < RUNNING * LONG_GLANCE and npc:path(params.path)
  if not path then return slack end
  local passed = npc.memory.passed or 0
  local to = path[(params.start_index + passed) % #path + 1]
  local from = passed > 0 and path[(params.start_index + passed - 1) % #path + 1] or home
  local dx, dz = to.x - from.x, to.z - from.z
  local share = ((place.x - from.x) * dx + (place.z - from.z) * dz) / math.max(dx * dx + dz * dz, 1e-9)
  share = math.max(0, math.min(share, 1))
  return math.max(slack, params.leash - distance({ x = from.x + share * dx, z = from.z + share * dz }, place))
end

---@param npc npchost.NPC
---@param place npchost.Point
---@return boolean
function suspect.within_leash(npc, place)
  return slack_at(npc, place) >= 0
end

---How well lit someone is, from 0 to 1. The game says so with the fact "light".
---@param npc npchost.NPC
---@param other npchost.Entity
---@return number
local function light_on(npc, other)
  local light = npc:fact("light", other)
  if light == false then return 0 end
  if not light or type(light) ~= "number" then return 1 end
  return math.max(0, math.min(light, 1))
end

---Returns how clearly it sees someone, from 0 to 1, and a cost that is lowest for the best target.
---@param npc npchost.NPC
---@param other npchost.Entity
---@return number clarity, number cost
local function weigh(npc, other)
  local memory, away, light = npc.memory, other.distance, light_on(npc, other)
  local is_at_hand = away <= npc.radius + other.radius + ARMS_LENGTH
  if is_at_hand and light < 0.5 then light = 0.5 end
  local nearness = away > 0 and npc.params.clear_distance / away or 1
  if nearness > 1 then nearness = 1 elseif nearness < FAR_CLARITY then nearness = FAR_CLARITY end

  local cost = away / light
  -- Another must be twice as good to draw it away, or it would dither between two.
  if other.id == memory.quarry then cost = cost / 2 end
  if memory.out_of_reach and not is_at_hand and recall.find(npc, "out_of_reach", other, other.id) then
    cost = cost * 1e6
  end
  return light * nearness, cost
end

---It takes notice_time to be sure of someone in plain view, and longer for one who is less clear.
---@param npc npchost.NPC
---@param clarity number? of its quarry from now on
local function grow_suspicious(npc, clarity)
  local memory, now = npc.memory, npc:time()
  if memory.quarry and memory.clarity then
    local seconds = now - memory.looked_at
    if seconds < 0 or seconds > 2 * GLANCE then seconds = GLANCE end -- it was suspended, or in another world
    local suspicion = (memory.suspicion or 0) + memory.clarity * seconds / math.max(npc.params.notice_time, 1e-6)
    memory.suspicion = suspicion > 0.999 and 1 or suspicion
  end
  memory.clarity, memory.looked_at = clarity, now
end

---Notes where someone or something is.
---@param npc npchost.NPC
---@param place npchost.Point|npchost.Entity
function suspect.remember(npc, place)
  local memory = npc.memory
  memory.last, memory.heading = { x = place.x, y = place.y, z = place.z }, place.facing
end

---Returns the best target in sight, how clear it is, and the slack of the leash there.
---@param npc npchost.NPC
---@param nearest npchost.Entity
---@return npchost.Entity?, number?, number
local function choose(npc, nearest)
  local memory = npc.memory
  -- Most looks in a chase find nothing changed, and a crowd of wardens cannot afford to weigh them all.
  if memory.is_plain and nearest.id == memory.quarry and npc:fact("light", nearest) == nil then
    local slack = slack_at(npc, nearest)
    if slack >= 0 then return nearest, nil, slack end
  end
  local best, best_clarity, best_cost, best_slack, in_sight = nil, nil, math.huge, 0, 0
  for _, other in ipairs(npc:perceived()) do
    if other.seen then in_sight = in_sight + 1 end
    if other.seen and (in_sight <= MOST_WEIGHED or other.id == memory.quarry) then
      local clarity, cost = weigh(npc, other)
      local slack = clarity >= FAINTEST and cost < best_cost and slack_at(npc, other) or -1
      if slack >= 0 then best, best_clarity, best_cost, best_slack = other, clarity, cost, slack end
    end
  end
  memory.is_plain = best and in_sight == 1 and memory.suspicion == 1 and npc:fact("light", best) == nil or nil
  return best, best_clarity, best_slack
end

---Chooses the best target in sight, if it can make one out. While anyone is in sight the timer
---"glance" asks for another look, since light and distance change with no event.
---@param npc npchost.NPC
---@param plain_seconds? number how long the next look may wait in a plain chase
---@return npchost.Entity?
function suspect.look(npc, plain_seconds)
  local memory, nearest = npc.memory, npc:target()
  local best, clarity, slack
  if nearest then best, clarity, slack = choose(npc, nearest) end
  if memory.suspicion ~= 1 then grow_suspicious(npc, clarity) end
  if nearest then
    local seconds = best and GLANCE or IDLE_GLANCE
    -- It looks again before its quarry could have run past the leash.
    if best and memory.suspicion == 1 and slack > RUNNING * GLANCE then
      seconds = math.min(slack / RUNNING, memory.is_plain and plain_seconds or LONG_GLANCE)
    end
    npc:set_timer(seconds, "glance")
  end
  memory.quarry = best and best.id
  if best then suspect.remember(npc, best) end
  return best
end

---Timers end with their state, so a new state asks again for the next look.
---@param npc npchost.NPC
function suspect.keep_looking(npc)
  if npc.memory.quarry or npc:target() then npc:set_timer(GLANCE, "glance") end
end

return suspect
