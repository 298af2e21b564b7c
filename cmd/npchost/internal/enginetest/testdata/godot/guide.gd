extends Node
## Follows docs/godot.md. Its argument has that page's two scripts, then its mod's two files.

var stage := Node3D.new()


func run(arguments: PackedStringArray) -> void:
	var blocks: Array = JSON.parse_string(Marshalls.base64_to_utf8(arguments[0]))
	for text: String in blocks.slice(2):
		var file := text.get_slice("\n", 0).get_slice(" ", 1)
		DirAccess.make_dir_recursive_absolute(file.get_base_dir())
		FileAccess.open(file, FileAccess.WRITE).store_string(text)
	stage.set_script(_compiled(blocks[0]))
	_add(stage, NpcWorld.new(), "NpcWorld")
	_add(stage, NpcCharacter.new(), "Guard")
	_add(stage, NpcPlayer.new(), "Hero", Vector3(0, 0, -6))
	_add(stage, CSGBox3D.new(), "Floor", Vector3(0, -0.5, 0), {"size": Vector3(60, 1, 60), "use_collision": true})
	var body := _add_walker(blocks[1])
	add_child(stage)
	await stage.guard.restored
	print("saved %s, loaded %s" % [stage.checkpoint.size() > 0, stage.world.tick == 0 and stage.guard.position.length() < 0.1])
	stage.get_node("Hero").free()
	await body.npc.arrived
	print("the body walked ", body.position.distance_to(Vector3(20, 0, 10)) < 0.6)


func _add_walker(source: String) -> Node:
	_add(_add(stage, NpcPath.new(), "Way"), Marker3D.new(), "End", Vector3(20, 0, 10))
	var body := _add(stage, _compiled(source).new(), "Walker", Vector3(20, 0, 20))
	_add(body, CollisionShape3D.new(), "Shape", Vector3.UP, {"shape": CapsuleShape3D.new()})
	_add(body, NpcCharacter.new(), "Npc", Vector3.ZERO, {"moved_by_game": true, "params/path": NodePath("../../Way")})
	return body


func _add(parent: Node, node: Node, node_name: String, at := Vector3.ZERO, properties := {}) -> Node:
	node.name = node_name
	node.set("position", at)
	for key: String in properties:
		node.set(key, properties[key])
	parent.add_child(node)
	return node


func _compiled(source: String) -> GDScript:
	var script := GDScript.new()
	script.source_code = source
	script.reload()
	return script
