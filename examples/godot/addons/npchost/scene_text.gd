extends RefCounted
## The TOML of a world's scene, with where each line came from.

const Values := preload("values.gd")

var _lines: PackedStringArray = []
var _origins: PackedStringArray = []


func add_fields(fields: Dictionary, origin: Node) -> void:
	_add(Values.toml_pairs(fields), origin)


func add_table(kind: String, fields: Dictionary, origin: Node) -> void:
	_add(["[[%s]]" % kind], origin)
	add_fields(fields, origin)


func add_text(text: String, origin: String) -> void:
	var lines := text.split("\n")
	for i: int in lines.size():
		_lines.append(lines[i])
		_origins.append("%s:%d" % [origin, i + 1])


func joined() -> String:
	return "\n".join(_lines)


## Returns a problem's message, with the node that caused it in place of a line that nobody wrote.
func explain(problem: Dictionary) -> String:
	var message: String = problem.message
	var line: int = problem.get("line", 0)
	if problem.get("file") != "scene.toml" or line < 1 or line > _origins.size():
		return message
	return _origins[line - 1] + message.trim_prefix("scene.toml:%d" % line)


func _add(lines: PackedStringArray, origin: Node) -> void:
	var path := String(origin.get_path())
	for line: String in lines:
		_lines.append(line)
		_origins.append(path)
