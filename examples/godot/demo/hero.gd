extends CharacterBody3D
## The game's own character. Only its child, an NpcPlayer, knows of npchost.

signal reached

const SPEED := 6.5
const GRAVITY := 20.0

## True once a key has moved it.
var is_steered := false

var _goal := Vector3.INF


func _physics_process(delta: float) -> void:
	var way := Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")
	is_steered = is_steered or way != Vector2.ZERO
	if not is_steered and _goal.is_finite():
		way = Vector2(_goal.x - position.x, _goal.z - position.z)
		if way.length() < SPEED * delta:
			_goal = Vector3.INF
			reached.emit()
	way = way.normalized() * SPEED
	velocity = Vector3(way.x, velocity.y - GRAVITY * delta, way.y)
	move_and_slide()


func walk_to(goal: Vector3) -> Signal:
	_goal = goal
	return reached
