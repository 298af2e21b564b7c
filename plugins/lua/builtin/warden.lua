-- The guard that a stealth game would ship. It has the states and parameters of guard:
--
--   patrol   walks its path, until it sees, hears or is told of something
--   notice   stops and stares, while its suspicion builds
--   chase    runs after its quarry, or to where its squad has seen one
--   give_up  searches where the trail ended, and then goes back to patrol
--
-- npchost.suspect chooses whom it is after, and npchost.search where it looks.
local alert = require("npchost.alert")
local guard = require("npchost.guard")
local own = require("npchost.own")
local recall = require("npchost.recall")
local search = require("npchost.search")
local suspect = require("npchost.suspect")
local param = npchost.param

local REPORT_SECONDS = 1    -- the least between two reports
local PLAIN_SECONDS = 2     -- the most between two, and between two looks of the one who reports
local RELIEVED_SECONDS = 3  -- the most between two looks while another reports
local SILENCE_SECONDS = 2.5 -- with no report for so long, a chase has ended
local STALL_SECONDS = 1.4   -- standing for so long in a chase means that there is no way to the quarry
local DETOUR_SECONDS = 30   -- the most that the way to a lead may take beyond a straight run
local USUAL_RADIUS = 0.35

---@class npchost.WardenSenses
---@field look fun(npc: npchost.NPC): string? for any change in what it sees
---@field lead fun(npc: npchost.NPC, place: npchost.Point, is_sure: boolean): string? for a noise, report or blow
---@field timer fun(npc: npchost.NPC): string? for the state's own timer

---Each state answers the same things in its own way. This turns those answers into its handlers.
---@param answers npchost.WardenSenses
---@param state npchost.State
---@return npchost.State
local function sensing(answers, state)
  local look, lead, timer = answers.look, answers.lead, own.timer(answers.timer)
  state.seen = function(npc)
    npc.memory.is_plain = nil
    return look(npc)
  end
  state.lost = function(npc, target)
    if target.id ~= npc.memory.quarry then return end
    if suspect.within_leash(npc, target) then suspect.remember(npc, target) end
    return look(npc)
  end
  state.timer = function(npc, name)
    if name == "glance" then return look(npc) end
    return timer(npc, name)
  end

  -- It looks into a noise once. After that, the same noise from the same place is just a dripping tap.
  state.heard = npchost.latest(function(npc, noise)
    if npc.memory.quarry or not suspect.within_leash(npc, noise) then return end
    if recall.note(npc, "noises", noise, noise.name) then return lead(npc, noise, false) end
  end)

  state.message = npchost.latest(function(npc, name, data, from)
    if npc.memory.quarry then
      -- Of several who are in a chase, the one with the highest id reports for all.
      if name == "sighting" and from and from.id > npc.id then npc.memory.next_report = npc:time() + SILENCE_SECONDS end
      return
    end
    local place = alert.place_in(data)
    if not place then return end
    if name == "sighting" and suspect.within_leash(npc, place) then return lead(npc, place, true) end
    if name == "searching" and npc.state ~= "patrol" then search.note_taken(npc, place) end
  end)

  -- Its parameters have changed, or it has come from another world, or it was a guard until now.
  state.reloaded = function(npc)
    local memory = npc.memory
    memory.reach, memory.stood, memory.next_report = nil, nil, nil
    if npc.state ~= "patrol" then memory.suspicion = memory.suspicion or (npc.state == "notice" and 0 or 1) end
    suspect.keep_looking(npc)
  end

  local other_signal = state.signal
  state.signal = function(npc, name, data, from)
    if name ~= "hit" and name ~= "contact" then return other_signal and other_signal(npc, name, data, from) end
    if from and from.id == npc.memory.quarry then return end
    if from and suspect.within_leash(npc, from) then return lead(npc, from, name == "hit") end
    -- It can still turn to one whom it may not go after, and turn round if it does not know who it was.
    local here = npc:position()
    return lead(npc, npchost.offset(here, from and npchost.bearing(here, from) or npc:facing() + 180, 1), false)
  end
  return state
end

---@param npc npchost.NPC
---@param place npchost.Point
---@param is_sure boolean
local function take_lead(npc, place, is_sure)
  suspect.remember(npc, place)
  npc.memory.searched = nil -- someone may have gone there since
  if is_sure then npc.memory.suspicion = 1 end
end

---A mod may start an alert with no lead. It is then about the place where it stands.
---@param npc npchost.NPC
---@param suspicion number unless it has some
local function begin_alert(npc, suspicion)
  npc.memory.suspicion = npc.memory.suspicion or suspicion
  if not npc.memory.last then suspect.remember(npc, npc:position()) end
end

-- Patrol: the guard's rounds, but a point counts as passed only once the pause there is over.
-- So after an alert it comes back for the rest of the pause.

local rounds = guard.states.patrol

---@param npc npchost.NPC
local function walk_on(npc)
  local memory = npc.memory
  if memory.pause then memory.passed, memory.pause = memory.passed + 1, nil end
  return rounds.timer(npc, "")
end

local patrol = sensing({
  look = function(npc)
    if npc.params.hostile and suspect.look(npc) then return "notice" end
  end,
  lead = function(npc, place, is_sure)
    if not npc.params.hostile then return end
    take_lead(npc, place, is_sure)
    return "notice"
  end,
  timer = walk_on,
}, {
  lines = rounds.lines,
  enter = function(npc, previous)
    local memory = npc.memory
    memory.suspicion, memory.quarry, memory.out_of_reach, memory.searched = nil, nil, nil, nil
    if previous then suspect.keep_looking(npc) end
    return rounds.enter(npc, previous)
  end,
  arrived = function(npc, reason)
    local params, memory = npc.params, npc.memory
    if params.move_delay + params.move_delay_jitter == 0 or #(npc:path(params.path) or {}) < 2 then
      memory.pause = nil
      return rounds.arrived(npc, reason)
    end
    local pause = memory.pause
      or { left = params.move_delay + params.move_delay_jitter * npc:random(), facing = npc:facing() }
    pause.ends = npc:time() + pause.left
    memory.pause, memory.failures = pause, 0
    npc:face(pause.facing)
    npc:set_timer(pause.left)
  end,
  blocked = function(npc, reason)
    npc.memory.pause = nil
    return rounds.blocked(npc, reason)
  end,
  exit = function(npc)
    local pause = npc.memory.pause
    if not pause or not pause.ends then return end
    pause.left, pause.ends = math.max(0, math.min(pause.ends - npc:time(), pause.left)), nil
  end,
  signal = rounds.signal,
})

-- Notice: the player has notice_time to get away, and longer from afar or in poor light.

---Looks again, and sets the timer for when it would be sure if its view stayed as it is.
---@param npc npchost.NPC
local function stare(npc)
  local memory, target = npc.memory, suspect.look(npc)
  npc:face(memory.last)
  if not target then return end
  if memory.suspicion == 1 then return "chase" end
  npc:set_timer((1 - memory.suspicion) * npc.params.notice_time / memory.clarity)
end

local notice = sensing({
  look = stare,
  lead = function(npc, place, is_sure)
    if npc.memory.quarry then return end
    take_lead(npc, place, is_sure)
    npc:face(place)
  end,
  timer = function(npc)
    stare(npc)
    if npc.memory.suspicion == 1 then return "chase" end
    if not npc.memory.quarry then return "give_up" end
  end,
}, {
  lines = { "Who's there?" },
  enter = function(npc)
    begin_alert(npc, 0)
    npc:stop()
    npc:face(npc.memory.last)
    npc:set_timer(npc.params.notice_time)
    suspect.keep_looking(npc)
  end,
})

-- Chase: the count to giving up runs only while it has no quarry.

---How near its centre must come to another's. catch_distance is that for two bodies of the usual size.
---@param npc npchost.NPC
---@param radius number the other's
---@return number
local function reach_for(npc, radius)
  return npc.params.catch_distance + math.max(npc.radius - USUAL_RADIUS, 0) + math.max(radius - USUAL_RADIUS, 0)
end

---@param npc npchost.NPC
---@param reach number
local function watch_for_catch(npc, reach)
  if reach == npc.memory.reach then return end
  npc.memory.reach = reach
  npc:unwatch("catch") -- so that whoever is inside the new watch comes near anew
  npc:watch(reach, { name = "catch", release = reach + 0.5, needs_line = true })
end

---@param npc npchost.NPC
local function report(npc)
  npc.memory.next_report = npc:time() + REPORT_SECONDS
  npc:send("squad", "sighting", npc.memory.last)
end

---@param npc npchost.NPC
---@param seconds number how long it goes on with no news
local function run_to_last(npc, seconds)
  local params = npc.params
  npc:move_to(npc.memory.last, { speed = params.chase_speed, arrive_radius = params.arrive_radius, returnable = true })
  npc:set_timer(seconds)
  npc.memory.has_lead = nil
end

---Runs all the way to a lead. Stairs and doors may make that far longer than it looks, so the timer is a last resort.
---@param npc npchost.NPC
local function run_to_lead(npc)
  local run = npchost.distance(npc:position(), npc.memory.last) / npc.params.chase_speed
  run_to_last(npc, math.min(run, 3600) + DETOUR_SECONDS)
  npc.memory.has_lead = true
end

---Waits where its run to a lead has ended, long enough for the next report.
---@param npc npchost.NPC
local function await_report(npc)
  if npc.memory.has_lead then npc:set_timer(math.max(npc.params.give_up_time, SILENCE_SECONDS)) end
end

---Follows a target, and notes one that it gets no nearer to, so that any other will be a better one.
---@param npc npchost.NPC
---@param target npchost.Entity
---@param is_new boolean
local function pursue(npc, target, is_new)
  local memory, here, now = npc.memory, npc:position(), npc:time()
  if is_new or not memory.reach then
    local params, reach = npc.params, reach_for(npc, target.radius)
    memory.searched, memory.stood, memory.has_lead = nil, nil, nil
    watch_for_catch(npc, reach)
    npc:cancel_timer()
    local inside_reach = reach - 0.1 * params.catch_distance
    npc:follow(target, { speed = params.chase_speed, arrive_radius = inside_reach, returnable = true })
  end
  if not memory.stood or target.distance < memory.reach + 1 or npchost.distance(here, memory.stood) > 0.01 then
    memory.stood, memory.stood_at = here, now
  end
  if now - memory.stood_at >= STALL_SECONDS then
    recall.note(npc, "out_of_reach", target, target.id) -- and bait is no reason to keep the squad from its posts
  elseif now >= (memory.next_report or 0) then
    report(npc)
  end
end

local chase = sensing({
  look = function(npc)
    local memory = npc.memory
    local before, is_relieved = memory.quarry, (memory.next_report or 0) > npc:time() + REPORT_SECONDS
    local target = suspect.look(npc, is_relieved and RELIEVED_SECONDS or PLAIN_SECONDS)
    if target then return pursue(npc, target, target.id ~= before) end
    if not before then return end
    report(npc)
    run_to_last(npc, npc.params.give_up_time)
  end,
  lead = function(npc, place)
    local memory = npc.memory
    if memory.quarry and not recall.find(npc, "out_of_reach", memory.last, memory.quarry) then return end
    memory.quarry = nil
    take_lead(npc, place, true)
    run_to_lead(npc)
  end,
  timer = function() return "give_up" end,
}, {
  lines = { "Stop right there!" },
  enter = function(npc)
    begin_alert(npc, 1)
    npc.memory.reach = nil
    local target = suspect.look(npc)
    if target then return pursue(npc, target, true) end
    watch_for_catch(npc, reach_for(npc, USUAL_RADIUS))
    run_to_lead(npc)
  end,
  arrived = await_report,
  blocked = await_report,
  near = own.watch("catch", function(npc, target)
    if target.distance <= reach_for(npc, target.radius) + 1e-6 then npc:emit("caught", { target = target.name }) end
  end),
  exit = function(npc)
    local memory = npc.memory
    memory.reach, memory.stood, memory.stood_at = nil, nil, nil
    memory.next_report, memory.has_lead, memory.is_plain = nil, nil, nil
  end,
})

-- Give up: walk to each place of the search, and look around there.

local give_up = sensing({
  look = function(npc)
    if suspect.look(npc) then return npc.memory.suspicion == 1 and "chase" or "notice" end
  end,
  lead = function(npc, place, is_sure)
    take_lead(npc, place, is_sure)
    if is_sure then return "chase" end
    search.start(npc)
  end,
  timer = function(npc)
    if not search.next(npc) then return "patrol" end
  end,
}, {
  lines = { "I know that someone is here." },
  enter = function(npc)
    begin_alert(npc, 0)
    suspect.keep_looking(npc)
    search.start(npc)
  end,
  arrived = search.look_around,
  blocked = search.look_around,
  exit = search.stop,
})

local params = guard.params
params.notice_time.help = "How long it takes to be sure of someone in plain view, and its pause before it acts"
params.catch_distance.help = "How near it must come to catch someone; wider bodies add their width"
params.leash = param.range(40, 0, 1e6, { help = "How far from its path or home it goes after anyone" })
params.clear_distance = param.range(5, 0, 10000, {
  help = "How far it sees clearly; suspicion builds more slowly beyond",
})
params.search_radius = param.range(8, 1, 20, { help = "How far round the last known position it searches" })
params.search_places = param.integer(3, { min = 0, max = 12, help = "How many hiding places it tries" })

---@type npchost.Behaviour
return {
  help = "A guard for stealth games: it grows suspicious, calls its squad and searches hiding places",
  profile = "none", -- it differs from the reference guard on purpose
  opens_doors = true,
  params = params,
  initial = "patrol",
  states = { patrol = patrol, notice = notice, chase = chase, give_up = give_up },
}
