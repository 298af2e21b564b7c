extends Node
## Compiles each script of the add-on and the demo.


func run(_arguments: PackedStringArray) -> void:
	for folder: String in ["res://addons/npchost", "res://demo"]:
		for file: String in DirAccess.get_files_at(folder):
			if file.ends_with(".gd"):
				print(load(folder.path_join(file)).resource_path)
