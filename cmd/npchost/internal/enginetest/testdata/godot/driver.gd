extends Node
## The tests load this before the demo. Its first argument says what to do.


func _ready() -> void:
	var arguments := OS.get_cmdline_user_args()
	await get_tree().root.ready
	if arguments[0] != "demo" and arguments[0] != "photograph":
		get_tree().current_scene.free()
	var job: Node = load("res://tests/%s.gd" % arguments[0]).new()
	add_child(job)
	await job.run(arguments.slice(1))
	print("done")
	get_tree().quit()
