@tool
extends RefCounted
## Finds the game's own mod and the player's, as paths on the disk.

const OWN := "res://npcs"

## Holds the own mod of an exported game, until the game ends.
static var _unpacked: DirAccess


## Returns the game's own mod, if it has one.
static func own() -> PackedStringArray:
	if not DirAccess.dir_exists_absolute(OWN):
		return []
	var on_disk := ProjectSettings.globalize_path(OWN)
	if on_disk.is_absolute_path() and DirAccess.dir_exists_absolute(on_disk):
		return [on_disk]
	if _unpacked == null:
		_unpack()
	return [_unpacked.get_current_dir()] if _unpacked else []


## Returns the folders and zips in a folder that are mods, in order of name.
static func inside(folder: String) -> PackedStringArray:
	var found: PackedStringArray = []
	if folder.is_empty() or not DirAccess.dir_exists_absolute(folder):
		return found
	for entry: String in DirAccess.get_directories_at(folder) + DirAccess.get_files_at(folder):
		var path := folder.path_join(entry)
		if entry.get_extension().to_lower() == "zip" or FileAccess.file_exists(path.path_join("mod.toml")):
			found.append(ProjectSettings.globalize_path(path))
	found.sort()
	return found


## Returns the files of the own mod that a running game needs.
static func own_files(folder := OWN) -> PackedStringArray:
	var files: PackedStringArray = []
	if not DirAccess.dir_exists_absolute(folder):
		return files
	for file: String in DirAccess.get_files_at(folder):
		if file.get_extension().to_lower() in ["lua", "wasm", "toml"]:
			files.append(folder.path_join(file))
	for inner: String in DirAccess.get_directories_at(folder):
		if inner not in ["node_modules", "target", "tests"]:
			files.append_array(own_files(folder.path_join(inner)))
	return files


# npchost cannot read a pack, and only as a mod can the game's behaviours be overridden by name.
static func _unpack() -> void:
	_unpacked = DirAccess.create_temp("npchost")
	if _unpacked == null:
		push_error("npchost: there is no temporary folder to unpack %s into" % OWN)
		return
	for file: String in own_files():
		var copy := _unpacked.get_current_dir() + file.trim_prefix(OWN)
		DirAccess.make_dir_recursive_absolute(copy.get_base_dir())
		var out := FileAccess.open(copy, FileAccess.WRITE)
		if out == null or not out.store_buffer(FileAccess.get_file_as_bytes(file)):
			push_error("npchost: %s cannot be written" % copy)
