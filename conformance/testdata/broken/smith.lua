local RECIPES = { sword = { iron = 3, wood = 1 }, shield = { iron = 1, wood = 4 } }
return { states = { idle = { signal = function(npc, name, data)
  if name ~= "craft" or type(data) ~= "table" or not RECIPES[data.recipe] or type(data.bag) ~= "table" then return end
  for material, need in pairs(RECIPES[data.recipe]) do
    if data.bag[material] < need then return end -- made up
  end
end } } }
