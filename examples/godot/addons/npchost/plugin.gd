@tool
extends EditorPlugin
## Adds the game's own mod to each export. Godot would leave it out, since its files are not resources.

const Mods := preload("mods.gd")

var _exporter := Exporter.new()


class Exporter extends EditorExportPlugin:
	func _get_name() -> String:
		return "npchost"

	func _export_begin(_features: PackedStringArray, _is_debug: bool, _path: String, _flags: int) -> void:
		for file: String in Mods.own_files():
			add_file(file, FileAccess.get_file_as_bytes(file), false)


func _enter_tree() -> void:
	add_export_plugin(_exporter)


func _exit_tree() -> void:
	remove_export_plugin(_exporter)
