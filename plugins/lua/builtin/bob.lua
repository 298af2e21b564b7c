local bob = require("npchost.idle")
bob.help = "Another name for idle; the game animates it"
return bob
