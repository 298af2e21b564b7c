@tool
class_name NpcPlayer
extends NpcBody
## Someone whom NPCs notice. Put it under the node that the game moves, at its feet.


## Uses the nearest NPC in reach.
func interact() -> void:
	_send("interact", {"player": self})


func _kind() -> String:
	return "player"
