-- A servant follows a daily round by the world's fact "hour", lights lamps, and runs from a thief.
local game = require("lib.game")
local param = npchost.param

local WORK_SECONDS = 8
local GLANCE_SECONDS = 0.5
local ENOUGH_LIGHT = 0.4
local TOO_NEAR = 2 -- metres, within which no darkness hides anyone

---Returns the duty that began last. It is the tag of the posts where it is done, and the name of its action.
---@param npc npchost.NPC
---@return string?
local function duty_now(npc)
  local hour = math.floor(game.hour(npc))
  for ago = 0, 23 do
    local duty = npc.params.round[tostring((hour - ago) % 24)]
    if duty then return duty end
  end
end

---Claims a free post for a duty and walks there, and returns whether it has arrived.
---@param npc npchost.NPC
---@param duty string
---@return boolean
local function go_to_post(npc, duty)
  local post = npc:find_points({ tag = duty, order = "random", count = 1 })[1]
  if not post then return false end
  npc:claim(post)
  if not npc:walk(post, { speed = npc.params.speed, arrive_radius = 0.3 }) then return false end
  npc:face(post.facing)
  return true
end

---@param npc npchost.NPC
local function follow_the_hour(npc)
  if duty_now(npc) ~= npc.memory.duty then return npc.state == "work" and npchost.restart or "work" end
end

---@param npc npchost.NPC
---@param thief npchost.Entity?
local function take_fright(npc, thief)
  if not thief then return end
  npc.memory.thief = { x = thief.x, y = thief.y, z = thief.z }
  return "scared"
end

---Light and distance change with no event, so it looks again for as long as it sees anyone.
---@param npc npchost.NPC
local function glance(npc)
  local stranger = npc:target()
  if not stranger then return end
  local light = npc:fact("light", stranger)
  if stranger.distance > TOO_NEAR and type(light) == "number" and light < ENOUGH_LIGHT then
    return npc:set_timer(GLANCE_SECONDS, "glance")
  end
  return take_fright(npc, stranger)
end

---@type npchost.Behaviour
return {
  help = "Works and sleeps by the hour, lights lamps that are out, and calls the wardens to a thief",
  params = {
    round = param.table({}, { of = "string", help = "The duty that begins at each hour: a tag of posts, or sleep" }),
    speed = param.range(1.6, 0.1, 10, { help = "Walking speed" }),
    sight_range = param.range(6, 0, 100, { help = "How far it sees while it is awake" }),
  },
  opens_doors = true,
  initial = "work",
  signals = { contact = function(npc, _, _, from) return take_fright(npc, from) end },
  states = {
    work = {
      enter = function(npc)
        npc:set_body({ sight_range = npc.params.sight_range })
        npc:watch_fact("hour")
        npc:set_timer(GLANCE_SECONDS, "glance")
      end,
      run = function(npc)
        local duty = duty_now(npc)
        npc.memory.duty = duty
        while duty do
          if not go_to_post(npc, duty) then
            npc:wait(WORK_SECONDS)
          elseif duty == "sleep" then
            return "asleep"
          else
            npc:perform(duty, { seconds = WORK_SECONDS })
          end
        end
      end,
      changed = follow_the_hour,
      seen = glance,
      timers = { glance = glance },
      messages = {
        dark = function(npc, _, _, lamp)
          npc.memory.lamp = lamp
          return lamp and "lighting"
        end,
      },
    },
    asleep = {
      enter = function(npc)
        npc:set_body({ sight_range = 0 })
        npc:watch_fact("hour")
      end,
      changed = follow_the_hour,
    },
    lighting = {
      lines = { "That lamp has gone out again." },
      run = function(npc)
        local lamp = npc.memory.lamp
        npc:claim(nil)
        npc:set_timer(GLANCE_SECONDS, "glance")
        local is_there = npc:walk(lamp, { speed = npc.params.speed, arrive_radius = 0.8 })
        if is_there and npc:perform("light", { seconds = 2 }) then npc:send({ name = lamp.name }, "light") end
        return "work"
      end,
      seen = glance,
      timers = { glance = glance },
    },
    scared = {
      run = function(npc)
        local thief = npc.memory.thief
        npc:claim(nil)
        npc:say("Thief! Help!")
        npc:send({ tag = "warden" }, "sighting", thief)
        local cover = npc:find_points({ hidden_from = thief, min_distance = 5, count = 1 })[1]
        if cover then npc:walk(cover, { speed = 4 }) end
        npc:perform("cower", { seconds = 10 })
        return "work"
      end,
    },
  },
}
