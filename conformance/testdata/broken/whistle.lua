return { states = { idle = { heard = function(npc, noise)
  if noise.name == "whistle" then
    npc:follow(noise.source) -- made up
  end
end } } }
