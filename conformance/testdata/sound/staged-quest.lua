local STAGES = { { on = "accept", say = "Find my ring." }, { on = "found_ring", say = "Bring it here." }, { on = "hand_over", say = "Thank you!" } }
return { initial = "open", states = {
  open = { signal = function(npc, name)
    local at = npc.memory.stage or 1
    if name ~= STAGES[at].on then return end
    npc:say(STAGES[at].say)
    npc.memory.stage = at + 1
    if at == #STAGES then return "done" end
  end },
  done = {},
} }
