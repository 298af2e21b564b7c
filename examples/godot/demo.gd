# A hero walks past a window, and the guard behind it notices, chases and gives up.
#
#   npchost serve --listen          # prints a URL
#   NPCHOST_URL=ws://... godot3 --path examples/godot
extends Spatial

const COLUMNS := 16
const ROWS := 10
const WALL_COLUMN := 10
const SCENE := """
[[npc]]
name = 'Zoë'
behaviour = 'guard'
at = [2.5, 5]
params = { path = 'round' }

[[player]]
name = 'hero'
at = [12.5, 0.5]
"""

onready var npcs: Node = $Npchost


func _ready() -> void:
	npcs.open(OS.get_environment("NPCHOST_URL"))


func _physics_process(_delta: float) -> void:
	if not npcs.is_idle():
		return
	if npcs.tick < 600:
		npcs.place("hero", Vector3(12.5, 0, min(0.5 + npcs.tick / 16.0, 9.5)))
		npcs.step()
	else:
		npcs.request("hash")


# A game would fill these layers from raycasts.
func _sample_terrain() -> Dictionary:
	var heights := []
	var solid := ""
	var opaque := ""
	for row in ROWS:
		for column in COLUMNS:
			heights.append(column / 16.0)
			solid += "1" if column == WALL_COLUMN else "0"
			opaque += "1" if column == WALL_COLUMN and row != 4 and row != 5 else "0"
	return {
		"columns": COLUMNS, "rows": ROWS, "heights": heights, "solid": solid, "opaque": opaque,
		"paths": [{"id": "round", "points": [[7.5, 5], [2.5, 5]]}],
	}


func _on_opened() -> void:
	npcs.request("start", {"scene": SCENE, "terrain": _sample_terrain()})


func _on_happened(event: Dictionary) -> void:
	if event.event == "state":
		print(event.tick, " ", event.npc, " ", event.state)


func _on_replied(reply: Dictionary) -> void:
	for body in npcs.bodies.values():
		var node: Spatial = $Hero if body.is_player else $Guard
		node.translation = body.position
		node.rotation.y = body.yaw()
	if reply.type == "hash":
		var at: Vector3 = $Guard.translation
		var front: Vector3 = -$Guard.transform.basis.z
		print("at %f %f %f looking %f %f" % [at.x, at.y, at.z, front.x, front.z])
		print("hash ", reply["hash"])
		get_tree().quit()


func _on_problem(message: String) -> void:
	printerr(message)
	get_tree().quit(1)


func _on_closed() -> void:
	_on_problem("no connection: set NPCHOST_URL to what \"npchost serve --listen\" prints")
