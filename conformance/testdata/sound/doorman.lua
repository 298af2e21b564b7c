-- Shuts the front door, takes a stool if one is free, and ducks out of sight of strangers.
local function sit(npc)
  local stool = npc:find_points({ tag = "stool" })[1]
  if stool then
    npc:claim(stool)
    npc:move_to(stool)
  end
end

return {
  initial = "closing",
  states = {
    closing = {
      enter = function(npc) npc:set_door("front", false) end,
      acted = function(npc, _, succeeded)
        if succeeded then npc:emit("closed") end
        return "waiting"
      end,
    },
    waiting = {
      enter = sit,
      seen = function(npc, stranger)
        local cover = npc:find_points({ hidden_from = stranger })[1]
        if cover then
          npc:claim(nil)
          npc:move_to(cover)
        else
          npc:face(stranger)
        end
      end,
    },
  },
}
