return { states = { idle = {
  signal = function(npc, name) if name == "interact" then npc:send("squad", "price?", { item = "fish" }) end end,
  message = function(npc, name, data, from)
    if name == "price?" and from then npc:send({ name = from.name }, "price", { cost = 3 }) end
    if name == "price" and type(data) == "table" then
      npc:say("It costs " .. data.price) -- real
    end
  end,
} } }
