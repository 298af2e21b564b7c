-- A villager strolls about, and now and then rests on a seat that nobody else has claimed.

---@param npc npchost.NPC
local function stroll(npc)
  npc:move_to(npc:random_point(npc.home, 3) or npc.home, { speed = 1 })
  npc:set_timer(2 + 2 * npc:random())
end

---@type npchost.Behaviour
return {
  help = "Strolls, and shares the posts that have the tag seat",
  params = { rest_time = npchost.param.range(6, 0, 3600) },
  initial = "stroll",
  states = {
    stroll = {
      enter = function(npc)
        npc:claim(nil) -- a claim outlives states, so it must be given up
        stroll(npc)
      end,
      timer = function(npc)
        -- Only seats with a free place are found, and nobody can take one before this handler returns.
        local seat = npc:find_points({ tag = "seat", count = 1 })[1]
        if not seat then return stroll(npc) end
        npc:claim(seat)
        npc:move_to(seat)
        npc:face(seat.facing)
        return "approach"
      end,
    },
    approach = {
      arrived = function() return "sit" end,
      blocked = function() return "stroll" end,
    },
    sit = {
      enter = function(npc) npc:act("sit", { seconds = npc.params.rest_time }) end,
      acted = function() return "stroll" end,
    },
  },
}
