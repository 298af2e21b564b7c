return { initial = "tired", states = { tired = {
  enter = function(npc)
    local seat = npc:find_points({ tag = "seat" })[1]
    if not seat then return end
    npc:emit("comfort", seat.data.comfort) -- made up: its own scenes give each seat data
  end,
} } }
