-- Holds a post, and walks back to it after a chase or a shove.
local alert = require("npchost.alert")
local own = require("npchost.own")
local param = npchost.param

local RETRY_SECONDS = 2

---@param npc npchost.NPC
---@return npchost.Point place, number facing
local function post_of(npc)
  local post = npc:post(npc.params.post)
  return post or npc.home, post and post.facing or npc.home_facing
end

---@param npc npchost.NPC
---@param tolerance? number how far off the post it may stay, if not return_distance
local function take_post(npc, tolerance)
  local place, facing = post_of(npc)
  local here = npc:position()
  local off = math.max(npchost.distance(here, place), math.abs(here.y - place.y)) -- it may be a floor away
  if off > (tolerance or npc.params.return_distance) then
    npc:move_to(place, { speed = npc.params.speed })
  end
  npc:face(facing) -- a turn waits for the move to end
end

return alert.behaviour({
  help = "Holds a post, and chases a player that it notices",
  params = {
    post = param.post({ help = "Where it stands and which way it faces; without one, its home" }),
    return_distance = param.range(1.5, 0, 10000, { help = "How far off it must be to walk back" }),
  },
  initial = "stand",
  states = {
    stand = {
      lines = { "Move along." },
      enter = function(npc, previous) take_post(npc, not previous and 0 or nil) end,
      arrived = function(npc, stopped_short)
        if stopped_short then npc:set_timer(RETRY_SECONDS) end
      end,
      blocked = function(npc) npc:set_timer(RETRY_SECONDS) end,
      timer = own.timer(function(npc) take_post(npc) end),
      reloaded = function(npc) take_post(npc) end, -- the post may have moved
      signal = function(npc, name)
        if name == "shoved" then take_post(npc) end
      end,
    },
  },
})
