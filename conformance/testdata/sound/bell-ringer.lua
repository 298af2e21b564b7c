-- Rings the hours, and raises the town's alarm when it is badly hurt.
local function number(value, fallback) return type(value) == "number" and value or fallback end

return { initial = "waiting", states = {
  waiting = {
    enter = function(npc)
      npc:watch_fact("hour")
      npc:watch_fact("hp", { own = true })
    end,
    changed = function(npc, key, value)
      if key == "hour" then return "ringing" end
      if number(value, 10) < 3 then
        npc:set_fact("alarm", true, { world = true })
        npc:set_body({ fov = 360, tags = { "hurt" } })
      end
    end,
  },
  ringing = {
    enter = function(npc) npc:act("ring", { seconds = 600, data = number(npc:fact("hour"), 0) }) end,
    acted = function(npc, _, succeeded)
      if not succeeded then npc:say("The rope broke.") end
      return "waiting"
    end,
  },
} }
