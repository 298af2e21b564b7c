return { initial = "wary", states = { wary = {
  signal = function(npc, name, _, from)
    if name ~= "interact" or not from then return end
    local away = npc:find_points({ away_from = from, min_distance = 4 })
    npc:move_to(away[1]) -- real: there may be nowhere to go
  end,
} } }
