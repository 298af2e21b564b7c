@tool
class_name NpcBody
extends NpcPart
## What an [NpcCharacter] and an [NpcPlayer] share. The node is at the body's feet, and its front is -Z.

## The world no longer has this body, as after a load from before it came. Free the node, or call [method respawn].
signal removed
## A load has put it here. A game that moves the body itself can follow.
signal restored(place: Transform3D)

@export_range(0.05, 5, 0.01, "or_greater", "suffix:m") var radius := 0.35
## What behaviours know it by.
@export var tags: PackedStringArray = []
## The facts that it starts with.
@export var facts := {}

## The latest description of its body in a frame of the bridge, or empty while it has none.
var description := {}

# Its id in the world, or 0, and where its numbers start among the poses.
var _body_id := 0
var _pose_at := 0


## Returns how the last tick moved it, in metres a second.
func get_last_velocity() -> Vector3:
	return world._roster.velocity_of(self) if world and _body_id else Vector3.ZERO


## Sets a fact that behaviours can read and watch. Null removes it.
func set_fact(key: String, value: Variant) -> void:
	_send("set_fact", {"of": self, "key": key, "value": value})


## Pushes it as far as walls allow.
func shove(by: Vector3) -> void:
	_send("shove", {"name": self, "by": by})


## Gives it a new body where the node is, after [signal removed].
func respawn() -> void:
	if world and not _body_id:
		world._parts.add(self)


func _family() -> String:
	return "body"


func _fields() -> Dictionary:
	return {
		"name": self, "at": global_position, "facing": Values.facing_of(global_basis),
		"radius": radius, "tags": tags, "facts": facts if facts else null,
	}


func _removal() -> Dictionary:
	return {"remove": {"name": id_in_world()}}


func _is_moved_by_game() -> bool:
	return true
