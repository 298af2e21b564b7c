@tool
extends RefCounted
## Shows a behaviour's parameters as properties.

const Mods := preload("mods.gd")

const PREFIX := "params/"
const _TYPES := {
	"boolean": TYPE_BOOL, "number": TYPE_FLOAT, "integer": TYPE_INT, "string": TYPE_STRING, "point": TYPE_VECTOR3,
	"list": TYPE_ARRAY, "table": TYPE_DICTIONARY, "path": TYPE_NODE_PATH, "zone": TYPE_NODE_PATH, "post": TYPE_NODE_PATH,
}
# The inspector asks many times for each redraw, but an edited script should show soon.
const _KEPT_MSEC := 3000

static var _replies := {}
static var _expiry := 0


static func names() -> Array:
	return _list("").get("names", [])


## Lists the behaviour's parameters, and any others that are set, so that they can be reverted.
static func properties(behaviour: String, given: Dictionary) -> Array[Dictionary]:
	var listed: Array[Dictionary] = []
	var declared := _params(behaviour)
	for name: String in declared:
		listed.append(_property(declared[name]))
	for name: String in given:
		if not declared.has(name):
			listed.append({"name": PREFIX + name, "type": typeof(given[name]), "usage": PROPERTY_USAGE_EDITOR})
	return listed


static func default_of(behaviour: String, property: String) -> Variant:
	var param: Dictionary = _params(behaviour).get(property.trim_prefix(PREFIX), {})
	var value: Variant = param.get("default")
	var type := _type_of(param)
	if type == TYPE_VECTOR3 and value is Dictionary:
		return Vector3(value.x, value.get("y", 0), value.z)
	if type == TYPE_VECTOR3 and value is Array:
		return Vector3(value[0], value[1] if value.size() == 3 else 0, value[-1])
	if type == TYPE_NIL:
		return value
	return type_convert("" if value == null and type == TYPE_STRING else value, type)


## Reports whether a value is what shows for a parameter that is not set. Leaving it unset lets a mod change the default.
static func is_unset(behaviour: String, property: String, value: Variant) -> bool:
	var shown: Variant = default_of(behaviour, property)
	var is_required: bool = _params(behaviour).get(property.trim_prefix(PREFIX), {}).get("required", false)
	return typeof(value) == typeof(shown) and value == shown and (not is_required or value is NodePath)


static func warnings(behaviour: String, given: Dictionary) -> PackedStringArray:
	var reply := _list(behaviour)
	if reply.type == "error":
		return [reply.message]
	var found: PackedStringArray = []
	var declared := _params(behaviour)
	for name: String in declared:
		if declared[name].get("required", false) and not given.has(name):
			found.append("%s needs the parameter %s." % [behaviour, name])
	for name: String in given:
		if not declared.has(name):
			found.append("%s has no parameter %s. Revert it." % [behaviour, name])
	return found


static func export_warnings() -> PackedStringArray:
	if Mods.own() and "res://addons/npchost/plugin.cfg" not in ProjectSettings.get_setting("editor_plugins/enabled", []):
		return ["Enable the plugin npchost in the project's settings, or an exported game will lack %s." % Mods.OWN]
	return []


static func _property(param: Dictionary) -> Dictionary:
	var property := {"name": PREFIX + param.name, "type": _type_of(param), "usage": PROPERTY_USAGE_EDITOR}
	if property.type == TYPE_NIL:
		property.usage |= PROPERTY_USAGE_NIL_IS_VARIANT
	elif property.type == TYPE_NODE_PATH:
		property.merge({"hint": PROPERTY_HINT_NODE_PATH_VALID_TYPES, "hint_string": "Npc" + param.type.capitalize()})
	elif property.type == TYPE_STRING and param.has("choices"):
		property.merge({"hint": PROPERTY_HINT_ENUM, "hint_string": ",".join(param.choices)})
	elif property.type in [TYPE_INT, TYPE_FLOAT] and param.has_all(["min", "max"]):
		var step := 1.0 if property.type == TYPE_INT else 0.001
		property.merge({"hint": PROPERTY_HINT_RANGE, "hint_string": "%s,%s,%s" % [param.min, param.max, step]})
	return property


static func _type_of(param: Dictionary) -> int:
	return _TYPES.get(param.get("type", "").get_slice(" ", 0), TYPE_NIL)


static func _params(behaviour: String) -> Dictionary:
	var by_name := {}
	for param: Dictionary in _list(behaviour).get("behaviour", {}).get("params", []):
		by_name[param.name] = param
	return by_name


static func _list(behaviour: String) -> Dictionary:
	if Time.get_ticks_msec() > _expiry:
		_replies = {}
	if not _replies.has(behaviour):
		if _replies.is_empty():
			_expiry = Time.get_ticks_msec() + _KEPT_MSEC
		_replies[behaviour] = NpcClient.new({"mods": Mods.own()}).request({"type": "list", "behaviour": behaviour})
	return _replies[behaviour]
