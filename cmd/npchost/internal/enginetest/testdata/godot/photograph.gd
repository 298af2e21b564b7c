extends Node
## Saves a picture of the demo's chase to the file in its argument.


func run(arguments: PackedStringArray) -> void:
	var guard: NpcCharacter = get_tree().current_scene.guard
	RenderingServer.render_loop_enabled = false
	while guard.state != "chase":
		await guard.state_entered
	await get_tree().create_timer(0.1).timeout
	RenderingServer.render_loop_enabled = true
	for i: int in 2:
		await RenderingServer.frame_post_draw
	get_viewport().get_texture().get_image().save_png(arguments[0])
