local param = npchost.param
return { params = { heal = param.range(5, 0, 100), kinds = param.list({ "poison", "curse" }, { of = "string" }) }, states = { idle = {
  signal = function(npc, name, data, from)
    if name ~= "cure" or not from or type(data) ~= "table" or type(data.ailments) ~= "table" then return end
    local cured = {}
    for _, ailment in ipairs(data.ailments) do
      for _, kind in ipairs(npc.params.kinds) do if ailment == kind then cured[#cured + 1] = kind end end
    end
    npc:emit("cured", { who = from.name, list = table.concat(cured, ",") })
  end,
} } }
