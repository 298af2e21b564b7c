-- A sequence whose end is reached only through each kind of wait.
local function ask(npc, word)
  npc:say("Say " .. word .. ".")
  return npc:wait_for("signal", "say_" .. word)
end

return {
  initial = "errand",
  states = {
    errand = {
      run = function(npc)
        npc:walk(npchost.offset(npc.home, 0, 2))
        for _, word in ipairs({ "this", "that" }) do ask(npc, word) end
        npc:wait(120)
        npc:face(npc:wait_for("seen").target)
        npc:perform("bow")
        local payment = npc:wait_for("message", "pay").data
        if type(payment) == "table" and payment.coins == 5 then
          npc:say("Thank you.")
        end
        npc:wait_for("heard")
        return "done"
      end,
    },
    done = {},
  },
}
