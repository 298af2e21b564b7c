-- Dogs answer each other's barks, but rest between them.
return { initial = "listen", states = {
  listen = { seen = function() return "bark" end,
    heard = function(npc, noise) if noise.name == "bark" and npc:random() < 0.5 then return "bark" end end },
  bark = { lines = { "Woof!" }, enter = function(npc) npc:noise(20, { name = "bark" }) npc:set_timer(5) end, timer = function() return "listen" end },
} }
