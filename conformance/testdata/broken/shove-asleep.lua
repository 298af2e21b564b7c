return { initial = "awake", states = {
  awake = { enter = function(npc) npc:set_timer(300) end, timer = function() return "asleep" end },
  asleep = { enter = function(npc) npc:set_timer(100) end, timer = function() return "awake" end,
    signal = function(npc, name, _, from)
      if name == "shoved" then
        npc:face(from) -- real
      end
    end },
} }
