local param = npchost.param
return { params = { route = param.path({ required = true }) }, initial = "wait", states = {
  wait = { enter = function(npc) npc:stop() npc:watch(4) end, near = function() return "walk" end },
  walk = {
    enter = function(npc) npc:watch(4, { release = 8 }) npc:move_to(npc:path(npc.params.route)[npc.memory.at or 1]) end,
    far = function() return "wait" end,
    blocked = function(npc) npc:set_timer(2) end,
    timer = function(npc) npc:move_to(npc:path(npc.params.route)[npc.memory.at or 1]) end,
    arrived = function(npc)
      local path = npc:path(npc.params.route)
      npc.memory.at = (npc.memory.at or 1) + 1
      if npc.memory.at > #path then return "safe" end
      npc:move_to(path[npc.memory.at])
    end,
  },
  safe = { lines = { "Thank you!" } },
} }
