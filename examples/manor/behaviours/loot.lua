-- Something to steal. Taking it adds a key to the world's fact "keys", or sets a fact of its own.
local game = require("lib.game")
local param = npchost.param

---@param npc npchost.NPC
local function take(npc)
  local params = npc.params
  if params.key ~= "" then
    local keys = game.keys(npc)
    keys[#keys + 1] = params.key
    npc:set_fact("keys", keys, { world = true })
  end
  if params.fact ~= "none" then npc:set_fact(params.fact, true, { world = true }) end
  npc:say("You take " .. params.what .. ".")
  return "taken"
end

---@type npchost.Behaviour
return {
  help = "Lies there until a player takes it",
  params = {
    what = param.string("it", { max = 100, help = "What the prompt calls it" }),
    key = param.string("", { max = 100, help = "The key that the player gains" }),
    fact = param.choice("none", { "none", "sausage", "diamond" }, { help = "The world's fact that becomes true" }),
  },
  initial = "here",
  states = {
    here = {
      enter = game.watch_reach,
      near = function(npc) npc:set_body({ prompt = "E: take " .. npc.params.what }) end,
      far = game.withdraw_prompt,
      exit = game.withdraw_prompt,
      signals = { interact = take },
    },
    taken = {},
  },
}
