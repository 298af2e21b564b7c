local param = npchost.param
local function text(data, key) return type(data) == "table" and type(data[key]) == "string" and data[key] or nil end
return {
  params = { rooms = 4, price = 10, desk = param.post() },
  states = { desk = {
    enter = function(npc)
      npc.memory.guests = npc.memory.guests or {}
      local desk = npc:post(npc.params.desk)
      if desk then npc:move_to(desk) end
    end,
    arrived = function(npc) npc:face(npc.home_facing) end,
    signal = function(npc, name, data, from)
      local guests = npc.memory.guests
      if name == "rent" and from then
        if #guests >= math.min(npc.params.rooms, 10) then return npc:say("No room.") end
        guests[#guests + 1] = from.name
        npc:set_timer(480, { name = "checkout" })
      elseif name == "ask" and text(data, "topic") == "price" then
        npc:say(npc.params.price .. " a night.")
      end
    end,
    timer = function(npc) npc.memory.guests = {} end,
  } },
}
