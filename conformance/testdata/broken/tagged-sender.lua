return { states = { idle = { message = function(npc, name, data, from)
  if name == "order" and from and npc:has_tag(from, "captain") then
    npc:move_to(data.where) -- made up
  end
end } } }
