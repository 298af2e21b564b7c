@tool
class_name NpcZone
extends NpcPart
## A circle on the ground.

@export_range(0.1, 100, 0.1, "or_greater", "suffix:m") var radius := 5.0


func _kind() -> String:
	return "zone"


func _fields() -> Dictionary:
	return {"id": self, "center": global_position, "radius": radius}
