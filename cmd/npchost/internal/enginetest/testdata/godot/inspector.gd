@tool
extends SceneTree
## Prints what the editor shows of the demo's guard. It runs in the editor.


func _initialize() -> void:
	var demo: Node = load("res://demo/demo.tscn").instantiate()
	var guard := demo.get_node("Guard")
	for property: Dictionary in guard.get_property_list():
		if property.name.begins_with("params/") or property.name == "behaviour":
			print(property.name, " ", type_string(property.type), " (", property.hint_string, ") = ", guard.get(property.name))
	guard.set("params/notice_time", 2.0)
	guard.set("params/give_up_time", guard.get("params/give_up_time"))
	guard.set("params/sped", 1)
	print(guard.params, guard._get_configuration_warnings())
	ProjectSettings.set_setting("editor_plugins/enabled", null)
	print(guard._get_configuration_warnings()[-1])
	demo.free()
	print("done")
	quit()
