return { initial = "a", states = { a = { heard = function() return "b" end },
  b = { lost = function() return "c" end }, c = { signal = function(npc, name, data, from)
    if name == "contact" then npc:say(data.line) end -- real
  end } } }
