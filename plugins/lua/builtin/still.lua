-- The least that a calm state can be.
return require("npchost.alert").behaviour({
  help = "Never moves while calm, and stays wherever an alert left it",
  initial = "still",
  states = { still = { lines = { "Hm." } } },
})
