extends Node
## Watches the demo, and prints all that Go needs to play it again.


func run(_arguments: PackedStringArray) -> void:
	var demo := get_tree().current_scene
	var world: NpcWorld = demo.world
	var seen := {"states": [], "lines": [], "ticks": [], "heights": []}
	demo.guard.state_entered.connect(seen.states.append)
	demo.guard.spoke.connect(seen.lines.append)
	await world.started
	seen.merge({"scene": world._text.joined(), "terrain": world._terrain()})
	while seen.states.size() < 5 and world.tick < 3000:
		await get_tree().physics_frame
		var at: Vector3 = demo.hero.global_position
		seen.ticks.append({"hero": [at.x, at.y, at.z], "open": demo.door.open})
		await get_tree().process_frame
		seen.heights.append(demo.guard.position.y)
	var place: Transform3D = demo.guard.global_transform
	seen.guard = [place.origin.x, place.origin.y, place.origin.z]
	seen.front = [-place.basis.z.x, 0, -place.basis.z.z]
	seen.hash = world.request({"type": "hash"}).hash
	seen.packed = not ProjectSettings.globalize_path("res://npcs").is_absolute_path()
	print("run ", JSON.stringify(seen, "", false, true))
