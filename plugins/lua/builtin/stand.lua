-- Holds a post, and walks back to it after a chase or a shove.
local alert = require("npchost.alert")
local param = npchost.param

local RETRY_SECONDS = 2

---@param npc npchost.NPC
local function face_forward(npc)
  local post = npc:post(npc.params.post)
  npc:face(post and post.facing or npc.home_facing)
end

---@param npc npchost.NPC
---@param tolerance number how far off the post it may stay
local function take_post(npc, tolerance)
  local post = npc:post(npc.params.post) or npc.home
  if npchost.distance(npc:position(), post) > tolerance then
    npc:move_to(post, { speed = npc.params.speed })
  else
    face_forward(npc)
  end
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
      enter = function(npc, previous)
        take_post(npc, previous and npc.params.return_distance or 0)
      end,
      arrived = face_forward,
      blocked = function(npc)
        face_forward(npc)
        npc:set_timer(RETRY_SECONDS)
      end,
      timer = function(npc) take_post(npc, npc.params.return_distance) end,
      signal = function(npc, name)
        if name == "shoved" then take_post(npc, npc.params.return_distance) end
      end,
    },
  },
})
