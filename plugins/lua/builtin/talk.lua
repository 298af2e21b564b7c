-- A shopkeeper, a signpost, a quest giver.
local own = require("npchost.own")
local param = npchost.param

-- The prompt lasts a little further out than it starts, so that it does not flicker.
local RELEASE = 0.2

---@param npc npchost.NPC
---@param change integer
local function count_visitors(npc, change)
  npc.memory.visitors = (npc.memory.visitors or 0) + change
  npc:set_body({ prompt = npc.memory.visitors > 0 and npc.params.label })
end

---@param npc npchost.NPC
local function set_up(npc)
  local reach = npc.radius + npc.params.reach
  npc:watch(reach, { release = reach + RELEASE, needs_line = true })
  npc:set_body({ solid = true })
  count_visitors(npc, 0)
end

return {
  help = "Stands solid, offers a prompt, and answers a player who interacts",
  params = {
    label = param.string("Press E to talk", { max = 1024, help = "The prompt" }),
    text = param.string("Hello.", { max = 1024, help = "What it says" }),
    tag = param.string("", { max = 1024, help = "Passed to the game with the emit \"interact\"" }),
    seconds = param.range(4, 0, 3600, { help = "How long its text shows" }),
    reach = param.range(1.2, 0, 2, { help = "How near to its body a player gets the prompt" }),
  },
  initial = "talk",
  states = {
    talk = {
      lines = { "Good day." },
      enter = function(npc)
        npc.memory.visitors = 0 -- a new watch reports everyone afresh
        set_up(npc)
      end,
      reloaded = set_up,
      near = own.watch("", function(npc) count_visitors(npc, 1) end),
      far = own.watch("", function(npc) count_visitors(npc, -1) end),
      signal = function(npc, name, _, from)
        if name ~= "interact" then return end
        if from then npc:face(from) end
        npc:say(npc.params.text, { seconds = npc.params.seconds })
        npc:emit("interact", { tag = npc.params.tag })
      end,
    },
  },
}
