local param = npchost.param
local function go(npc)
  local path = npc:path(npc.params.route)
  if not path then return end
  npc.memory.stop = (npc.memory.stop or 0) % #path + 1
  npc:move_to(path[npc.memory.stop])
end
local function wait(npc) npc:set_timer(1 + npc:random()) end
return { params = { route = param.path() }, states = { round = {
  enter = go, timer = go, blocked = wait,
  arrived = function(npc)
    local parcels = npc.memory.parcels or {}
    if #parcels > 0 then npc:emit("delivered", table.remove(parcels, 1)) end
    wait(npc)
  end,
  signal = function(npc, name, data)
    if name ~= "parcel" or type(data) ~= "string" then return end
    npc.memory.parcels = npc.memory.parcels or {}
    if #npc.memory.parcels < 10 then table.insert(npc.memory.parcels, data) end
  end,
} } }
