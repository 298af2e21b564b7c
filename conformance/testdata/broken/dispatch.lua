local handlers = {}
function handlers.feed(npc) npc.memory.fed = true end
function handlers.teach_trick(npc, data)
  if type(data) ~= "table" or not npc.memory.fed then return end
  npc.memory.tricks[#npc.memory.tricks + 1] = data.trick -- made up
end
return { states = { idle = { signal = function(npc, name, data)
  if handlers[name] then handlers[name](npc, data) end
end } } }
