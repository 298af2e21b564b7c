-- A shopkeeper keeps hours by the world's fact "hour", and locks up at night.

---Returns the state that the hour calls for.
---@param npc npchost.NPC
---@return string
local function keep_hours(npc)
  local hour = npc:fact("hour")
  return type(hour) == "number" and hour >= npc.params.opens and hour < npc.params.closes and "work" or "rest"
end

---Walks to the doorstep and works the door, trying again while the door will not move.
---@param npc npchost.NPC
---@param open boolean
local function work_door(npc, open)
  while npc:walk(npc:post("doorstep") or npc.home) do
    npc:set_door("shop", open)
    if npc:wait_for("acted").succeeded then return end
    npc:wait(5)
  end
end

---@type npchost.Behaviour
return {
  help = "Opens the shop in the morning, sells bread, and locks up in the evening",
  params = { opens = 8, closes = 18 },
  opens_doors = true,
  initial = "start",
  on = { changed = keep_hours },
  states = {
    start = {
      enter = function(npc)
        npc:watch_fact("hour", { outlive = true })
        return keep_hours(npc)
      end,
    },
    work = {
      run = function(npc)
        work_door(npc, true)
        npc:walk(npc:post("counter") or npc.home)
        npc:set_body({ prompt = "Buy bread" })
        while true do
          local customer = npc:wait_for("signal", "interact").from
          if customer then npc:emit("sale", { to = customer.name, gold = 3 }) end
        end
      end,
      exit = function(npc) npc:set_body({ prompt = false }) end,
    },
    rest = {
      run = function(npc)
        work_door(npc, false)
        npc:walk(npc.home)
      end,
    },
  },
}
