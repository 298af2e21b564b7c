@tool
class_name NpcPost
extends NpcPart
## A place to stand, facing the node's front.

## What behaviours search for it by.
@export var tags: PackedStringArray = []
## How many NPCs can claim it.
@export_range(1, 100, 1, "or_greater") var capacity := 1
## Anything that behaviours should know of it.
@export var data := {}


func _kind() -> String:
	return "post"


func _fields() -> Dictionary:
	return {"id": self, "at": global_position, "facing": Values.facing_of(global_basis), "tags": tags, "capacity": capacity, "data": data if data else null}
