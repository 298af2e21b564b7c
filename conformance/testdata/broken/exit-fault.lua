return { initial = "idle", on = { signal = function(npc, name) if name == "stun" then return "stunned" end end }, states = {
  idle = { seen = function() return "greet" end },
  greet = { enter = function(npc) npc:set_timer(0.2) end, timer = function(npc) npc.memory.said = "hi" return "idle" end,
    exit = function(npc)
      npc:log(#npc.memory.said) -- made up
    end },
  stunned = { enter = function(npc) npc:set_timer(2) end, timer = function() return "idle" end },
} }
