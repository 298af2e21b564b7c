-- The warden's search: first the last known position, and then the hiding places round it.
-- Each searcher tells its squad its places, with the message "searching", so that no two look in one.
--
-- It keeps these in npc.memory:
--   goal      the place that it is searching
--   hideouts  those that it may yet try, and searches_left how many of them
--   searched  the places that it or its squad has taken
--   has_squad that another has told it of a search
local recall = require("npchost.recall")
local suspect = require("npchost.suspect")
local search = {}

local SPACING = 3 -- metres between two hiding places
local AHEAD = 4   -- how far it supposes that the quarry has run on
local SPARE = 5   -- how many more places it lists than it will try, since others take some
local CROWD = 3   -- with so many at a place or on their way, it need not ask who they are

---Whether another, with an id below some limit, is walking to a place.
---@param npc npchost.NPC
---@param place npchost.Point
---@param id_limit number
---@return boolean
local function is_goal_of_another(npc, place, id_limit)
  for _, other in ipairs(npc:nearby(1, place)) do
    if other.id < id_limit and other.goal and recall.same(other.goal, place) then return true end
  end
  return false
end

---Whether a place has been searched, or another is walking to it. A message takes a tick, and
---two who choose on the same tick would otherwise choose alike.
---@param npc npchost.NPC
---@param place npchost.Point
---@return boolean
local function is_taken(npc, place)
  if recall.find(npc, "searched", place) then return true end
  if not npc.memory.has_squad then return false end
  local others = npc:count_nearby(1, place, CROWD)
  return others >= CROWD or others > 0 and is_goal_of_another(npc, place, math.huge)
end

---@param npc npchost.NPC
---@param place npchost.Point
local function go_to(npc, place)
  local memory, params = npc.memory, npc.params
  memory.goal = recall.point(place)
  recall.note(npc, "searched", place)
  npc:send("squad", "searching", memory.goal)
  npc:cancel_timer()
  npc:move_to(place, { speed = params.speed, arrive_radius = params.arrive_radius, returnable = true })
end

---Lists places round the last known position, first those that lie in the quarry's way.
---@param npc npchost.NPC
---@param hidden_from npchost.Point?
---@return npchost.Point[]
local function places_near_last(npc, hidden_from)
  local last, heading = npc.memory.last, npc.memory.heading
  local guess = heading and npchost.offset(last, heading, AHEAD) or last
  local count = math.min(npc.params.search_places + SPARE, 12)
  local options = {
    center = last, radius = npc.params.search_radius, hidden_from = hidden_from,
    spacing = SPACING, order = "near", count = count,
  }
  local places = {}
  for _, place in ipairs(npc:find_points(options)) do
    if suspect.within_leash(npc, place) then places[#places + 1] = recall.point(place) end
  end
  if heading then
    table.sort(places, function(a, b) return npchost.distance(a, guess) < npchost.distance(b, guess) end)
  end
  return places
end

---Takes places off a list until it has one to go to, and returns whether it found one.
---@param npc npchost.NPC
---@param places npchost.Point[]
---@return boolean
local function go_to_first_free(npc, places)
  while #places > 0 do
    local place = table.remove(places, 1)
    if not is_taken(npc, place) then
      go_to(npc, place)
      return true
    end
  end
  return false
end

---Heads for the next hiding place, and returns false if there is none.
---@param npc npchost.NPC
---@return boolean
function search.next(npc)
  local memory = npc.memory
  if (memory.searches_left or 0) <= 0 then return false end
  memory.searches_left = memory.searches_left - 1
  memory.hideouts = memory.hideouts or places_near_last(npc, memory.last)
  return go_to_first_free(npc, memory.hideouts)
end

---Starts on memory.last. If another has that it tries the hiding places, and with none it covers the other from nearby.
---@param npc npchost.NPC
function search.start(npc)
  local memory = npc.memory
  memory.hideouts, memory.searches_left = nil, npc.params.search_places
  local has_other_place = is_taken(npc, memory.last)
    and (search.next(npc) or go_to_first_free(npc, places_near_last(npc, nil)))
  if not has_other_place then go_to(npc, memory.last) end
end

---Notes a place that another has taken. Those who have never searched together may have chosen
---alike, and then all but the one with the lowest id choose again.
---@param npc npchost.NPC
---@param place npchost.Point
function search.note_taken(npc, place)
  local memory = npc.memory
  local is_first_news = not memory.has_squad
  memory.has_squad = true
  recall.note(npc, "searched", place)
  if is_first_news and memory.goal and is_goal_of_another(npc, memory.goal, npc.id) then search.start(npc) end
end

---Looks around where its walk has ended, and sets the timer for when it has done so.
---@param npc npchost.NPC
function search.look_around(npc)
  -- Of several messages on one tick a warden reads only the last, so it says this place once more.
  if npc.memory.goal then npc:send("squad", "searching", npc.memory.goal) end
  npc:turn(360, npc.params.look_time)
  npc:set_timer(npc.params.look_time)
end

---Ends the search, but keeps what has been searched.
---@param npc npchost.NPC
function search.stop(npc)
  local memory = npc.memory
  memory.goal, memory.hideouts, memory.searches_left = nil, nil, nil
end

return search
