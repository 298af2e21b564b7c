@tool
class_name NpcDoor
extends NpcPart
## A box that stops bodies and sight while it is closed. Put the door's mesh and collider under it, which keeps them out of the level.

## The game, an NPC or a load has opened or closed it.
signal toggled(is_open: bool)

## The node is the middle of the box's bottom. A turned box counts as the upright one that holds it.
@export_custom(PROPERTY_HINT_NONE, "suffix:m") var size := Vector2(2, 0.4)
@export var open := false:
	set(value):
		if value == open:
			return
		open = value
		if world and not _is_told:
			_send("set_door", {"id": self, "open": open})
		_is_told = false # a handler may work the door again
		toggled.emit(open)
## What an NPC needs among its keys to open it.
@export var key := ""
@export var solid := true
@export var opaque := true

# True while the world itself is the source of a change.
var _is_told := false


func _show(is_open: bool) -> void:
	_is_told = true
	open = is_open
	_is_told = false


func _kind() -> String:
	return "door"


func _fields() -> Dictionary:
	return _box().merged({"solid": solid, "opaque": opaque})


func _addition() -> Dictionary:
	return {"door": _box().merged({"passable": not solid, "transparent": not opaque})}


func _removal() -> Dictionary:
	return {"remove_door": {"id": id_in_world()}}


func _box() -> Dictionary:
	var box := global_transform * AABB(Vector3(-size.x / 2, 0, -size.y / 2), Vector3(size.x, 0, size.y))
	return {"id": self, "from": box.position, "to": box.end, "open": open, "key": key if key else null}
