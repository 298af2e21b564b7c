@tool
class_name NpcPart
extends Node3D
## Something that an [NpcWorld] knows of. It joins the nearest world as it enters the tree, and leaves with it.

const Values := preload("values.gd")

## What behaviours and saves call it. The default is the node's name, or its path if that name is taken.
@export var id := ""

## The world that it has joined, or null.
var world: NpcWorld

var _given_id := ""
# Whether it came by an input, and so is not in the world's scene.
var _came_late := false


func _notification(what: int) -> void:
	if Engine.is_editor_hint():
		return
	if what == NOTIFICATION_ENTER_TREE:
		_join(NpcWorld.nearest_to(self))
	elif what == NOTIFICATION_EXIT_TREE:
		_join(null)


## Returns the id that it has in its world.
func id_in_world() -> String:
	if _given_id:
		return _given_id
	return id if id else String(name)


# The name of its table in a scene, which is also that of the input that adds it.
func _kind() -> String:
	return ""


# Parts whose ids must differ share this.
func _family() -> String:
	return _kind()


func _fields() -> Dictionary:
	return {}


func _addition() -> Dictionary:
	return {_kind(): _fields()}


func _removal() -> Dictionary:
	return {"remove_marker": {"kind": _kind(), "id": id_in_world()}}


func _join(next: NpcWorld) -> void:
	if next == world:
		return
	if is_instance_valid(world):
		world._parts.leave(self)
	world = next if next and next._admit(self) else null


func _send(type: String, fields: Dictionary) -> void:
	if world:
		world._parts.send(type, fields, self)
	else:
		push_error("npchost: %s is in no NpcWorld" % name)
