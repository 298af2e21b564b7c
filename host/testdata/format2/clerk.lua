-- Walks to its desk, stamps a form, and then says all that it has kept.
---@type npchost.Behaviour
return {
  params = { desk = npchost.param.post() },
  initial = "work",
  signals = {
    note = function(npc, _, text) npc.memory.note = text end,
    slip = function() error("it has dropped the ink") end,
  },
  on = { changed = function(npc, _, hour) npc.memory.hour = hour end },
  states = {
    work = {
      enter = function(npc)
        npc:watch_fact("hour", { outlive = true })
        npc:set_body({ sight_range = 3, squad = "office" })
        npc:set_fact("alarm", false, { world = true })
      end,
      run = function(npc)
        local forms = { "birth", "tax" }
        local desk = npc:post(npc.params.desk)
        if desk then
          npc:claim(desk)
          npc:walk(desk, { returnable = true })
        end
        npc:perform("stamp", { data = forms })
        npc:say(table.concat(forms, " ") .. " " .. npc.memory.note .. " " .. npc.memory.hour)
        return "done"
      end,
    },
    done = {},
  },
}
