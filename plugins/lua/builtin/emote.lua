-- A townsperson who wanders, chatters, and reacts to what is done to it.
-- To add a reaction, call `reaction` once more and give it a weight.
local escape = require("npchost.escape")
local own = require("npchost.own")
local stroll = require("npchost.stroll")
local param = npchost.param

local params = {
  radius = param.range(6, 0.1, 1000, { help = "How far from home it wanders, and how far it wants to be from a scare" }),
  speed = param.range(2.2, 0.01, 100, { help = "It wanders at half of this, and runs at twice this" }),
  chatter_time = param.range(12, 0.1, 3600, { help = "The usual time between idle lines, give or take half" }),
  idle_lines = param.list({ "Lovely weather.", "Have you heard the news?", "So much to do." },
    { of = "string", max = 1024, help = "What it says now and then" }),
}
local states = {}
local choices, is_choice = { "nothing" }, { nothing = true }
local HEAVIEST = 1e6

---@param npc npchost.NPC
---@param lines string[]
local function say_one_of(npc, lines)
  if #lines > 0 then npc:say(lines[math.random(#lines)]) end
end

---@class npchost.Reaction
---@field seconds number how long it lasts
---@field lines string[] it says one of these
---@field fallback string the line for a game that shows one for each state
---@field act fun(npc: npchost.NPC, cause: npchost.Point) what it does first
---@field arrived? fun(npc: npchost.NPC, cause: npchost.Point) what it does after each move

---Adds a state, and the parameters NAME_time and NAME_lines.
---@param name string
---@param how npchost.Reaction
local function reaction(name, how)
  local time, lines = name .. "_time", name .. "_lines"
  params[time] = param.range(how.seconds, 0, 3600, { help = "How long it stays " .. name })
  params[lines] = param.list(how.lines, { of = "string", max = 1024, help = "What it says when " .. name })
  choices[#choices + 1], is_choice[name] = name, true
  states[name] = {
    lines = { how.fallback },
    enter = function(npc)
      npc:stop()
      say_one_of(npc, npc.params[lines])
      npc:set_timer(npc.params[time])
      how.act(npc, npc.memory.cause)
    end,
    arrived = how.arrived and function(npc) how.arrived(npc, npc.memory.cause) end,
    timer = own.timer(function() return "idle" end),
  }
end

---@param npc npchost.NPC
---@param cause npchost.Point
local function run_away(npc, cause) escape.run(npc, cause, npc.params.radius, 2 * npc.params.speed) end

---@param npc npchost.NPC
---@param cause npchost.Point
local function face(npc, cause) npc:face(cause) end

reaction("scared", {
  seconds = 3,
  lines = { "Help!", "Leave me alone!" },
  fallback = "Eek!",
  act = run_away,
  arrived = run_away,
})

reaction("angry", {
  seconds = 3,
  lines = { "Watch it!", "How dare you!" },
  fallback = "Hmph!",
  act = function(npc, cause)
    npc:move_to(cause, { speed = npc.params.speed, arrive_radius = 1, returnable = true })
  end,
  arrived = face,
})

reaction("amused", {
  seconds = 2,
  lines = { "Ha ha!", "You are a funny one." },
  fallback = "Heh.",
  act = face,
})

---@param default table<string, number>
---@param trigger string
local function weights(default, trigger)
  return param.table(default, { of = "number", min = 0, max = HEAVIEST, choices = choices, help = "The weight of each reaction to " .. trigger })
end

params.on_interact = weights({ amused = 3, angry = 1, nothing = 1 }, "interact")
params.on_bump = weights({ angry = 2, scared = 1, nothing = 1 }, "a player's touch")
params.on_hit = weights({ scared = 3, angry = 1 }, "the signal hit")
params.on_signal = param.table({}, { of = "table", help = "Such weights for any other signal, by its name" })

local TRIGGERS = { interact = "on_interact", contact = "on_bump", bump = "on_bump", hit = "on_hit" }

---Draws a reaction's name, or nil for none.
---@param npc npchost.NPC
---@param weight_of table<string, number>
local function draw(npc, weight_of)
  local total = 0
  for _, name in ipairs(choices) do total = total + (weight_of[name] or 0) end
  local left = total * npc:random()
  for _, name in ipairs(choices) do
    left = left - (weight_of[name] or 0)
    if left < 0 then return states[name] and name end
  end
end

---Loading cannot see inside on_signal's tables, so the NPC checks them as it starts.
---@param npc npchost.NPC
local function check_signals(npc)
  for signal, weight_of in pairs(npc.params.on_signal) do
    for name, weight in pairs(weight_of) do
      if not is_choice[name] then
        error(("on_signal.%s: %q is not one of %s"):format(signal, name, table.concat(choices, ", ")))
      elseif type(weight) ~= "number" or weight < 0 or weight > HEAVIEST then
        error(("on_signal.%s.%s: expected a weight from 0 to %d"):format(signal, name, HEAVIEST))
      end
    end
  end
end

-- The timer ends with the state, so no lines pile up while it reacts. It repeats so
-- that a fault in it, or in a stroll, costs no more than that one.
---@param npc npchost.NPC
local function plan_chatter(npc)
  npc:set_timer(npc.params.chatter_time * (0.5 + npc:random()), { name = "chatter", repeating = true })
end

states.idle = {
  lines = { "Ho hum." },
  enter = function(npc, previous)
    if not previous then check_signals(npc) end
    stroll.next(npc)
    plan_chatter(npc)
  end,
  timer = function(npc, name)
    if name == nil or name == "" then return stroll.next(npc) end
    if name ~= "chatter" then return end
    say_one_of(npc, npc.params.idle_lines)
    plan_chatter(npc)
  end,
  signal = function(npc, name, _, from)
    local weight_of = npc.params.on_signal[name] or TRIGGERS[name] and npc.params[TRIGGERS[name]]
    if not weight_of then return end
    local cause = from or npchost.offset(npc:position(), npc:facing(), 1)
    npc.memory.cause = { x = cause.x, y = cause.y, z = cause.z }
    return draw(npc, weight_of)
  end,
}

return {
  help = "A townsperson who wanders, chatters and reacts by chance",
  params = params,
  initial = "idle",
  states = states,
  on = { reloaded = check_signals },
}
