return { states = { idle = { signal = function(npc, name, data)
  if name ~= "chat" or type(data) ~= "table" or type(data.text) ~= "string" then return end
  if data.text:lower():find("password", 1, true) then
    npc:say("It is " .. npc.memory.password) -- made up
  end
end } } }
