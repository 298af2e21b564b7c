return { initial = "ready", states = {
  ready = {
    enter = function(npc) npc:move_to(npc.home) end,
    signal = function(npc, name, data)
      if name == "damaged" then npc:send({ tag = "medic" }, "help") end
    end,
    message = function(npc, name, _, from)
      if name == "help" and from and npc:has_tag(npc.id, "medic") then
        npc.memory.patient = from
        return "run"
      end
    end,
  },
  run = {
    enter = function(npc) npc:move_to(npc.memory.patient, { speed = 4, arrive_radius = 1 }) end,
    arrived = function(npc) npc:emit("heal", { who = npc.memory.patient.name }) return "ready" end,
    blocked = function() return "ready" end,
  },
} }
