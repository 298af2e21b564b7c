local escape = require("npchost.escape")
local near = require("npchost.near")
local own = require("npchost.own")

local RETRY_SECONDS = 0.5

---With its back turned it cannot see the threat, so while it runs a clear line will do.
---@param npc npchost.NPC
local function watch(npc) near.watch(npc, npc.params.radius, { all_round = npc.state == "flee" }) end

---@param npc npchost.NPC
---@param previous string?
local function enter(npc, previous)
  near.forget_after_fault(npc, previous)
  watch(npc)
end

---Runs another leg, and returns the state to be in.
---@param npc npchost.NPC
local function run(npc)
  local threat = near.nearest(npc)
  if not threat then return "idle" end
  if not escape.run(npc, threat, npc.params.radius, npc.params.speed) then
    npc:set_timer(RETRY_SECONDS)
  end
end

return {
  help = "Runs from a player that comes near",
  params = near.params("How near a player may come"),
  initial = "idle",
  states = {
    idle = { lines = { "Phew." }, enter = enter },
    flee = {
      lines = { "Get away from me!" },
      enter = function(npc, previous)
        enter(npc, previous)
        return run(npc)
      end,
      arrived = run,
      blocked = function(npc) npc:set_timer(RETRY_SECONDS) end,
      timer = own.timer(run),
    },
  },
  -- It finishes its last leg after the threat has gone, which takes it well clear.
  on = near.handlers(watch, function(npc)
    if npc.state == "flee" then return run(npc) end
    return near.nearest(npc) and "flee"
  end),
}
