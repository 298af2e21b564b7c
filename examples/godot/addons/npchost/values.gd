@tool
extends RefCounted
## Turns Godot's values into npchost's.


## Returns plain data, with a vector as a point and a node of this add-on as its id. Paths start from [param base].
static func plain(value: Variant, base: Node = null) -> Variant:
	match typeof(value):
		TYPE_VECTOR3, TYPE_VECTOR3I:
			return [value.x, value.y, value.z]
		TYPE_VECTOR2, TYPE_VECTOR2I:
			return [value.x, value.y]
		TYPE_STRING_NAME:
			return String(value)
		TYPE_NODE_PATH:
			var node: Node = base.get_node_or_null(value) if base else null
			return plain(node) if node is NpcPart else String(value)
		TYPE_OBJECT:
			return value.id_in_world() if value is NpcPart else str(value)
		TYPE_DICTIONARY:
			var fields := {}
			for key: Variant in value:
				if value[key] != null:
					fields[str(key)] = plain(value[key], base)
			return fields
	if typeof(value) >= TYPE_ARRAY:
		return Array(value).map(plain.bind(base))
	return value


## Returns plain data as one line of TOML.
static func toml(value: Variant) -> String:
	if value is Dictionary:
		return "{%s}" % ", ".join(toml_pairs(value))
	if value is Array:
		return "[%s]" % ", ".join(value.map(toml))
	return JSON.stringify(value, "", false, true)


static func toml_pairs(fields: Dictionary) -> PackedStringArray:
	return fields.keys().map(func(key: String) -> String: return "%s = %s" % [toml(key), toml(fields[key])])


## Returns the facing of a node's front, which is -Z.
static func facing_of(basis: Basis) -> float:
	return fposmod(rad_to_deg(atan2(-basis.z.z, -basis.z.x)), 360)


## Returns the rotation about Y that turns a node's front to a facing.
static func yaw_of(facing: float) -> float:
	return -deg_to_rad(facing + 90)
