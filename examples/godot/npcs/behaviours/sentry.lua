-- The built-in guard, with words of its own.
local sentry = require("npchost.guard")

sentry.states.chase.lines = { "Intruder in the yard!" }

return sentry
