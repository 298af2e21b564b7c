-- The smallest behaviour. It handles no event, so it is never even called.
return {
  help = "Stays where it is",
  initial = "idle",
  states = { idle = { lines = { "..." } } },
}
