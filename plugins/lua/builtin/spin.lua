local spin = require("npchost.idle")
spin.help = "Another name for idle; the game animates it"
return spin
