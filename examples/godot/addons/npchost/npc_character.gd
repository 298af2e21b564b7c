@tool
class_name NpcCharacter
extends NpcBody
## A character that a behaviour drives. Put its model under it.

signal state_entered(state: String)
signal saw(target: String)
signal lost_sight(target: String)
signal heard(noise: String, at: Vector3)
signal arrived
signal blocked(reason: String)
signal spoke(text: String)
## The behaviour has told the game something, such as "caught".
signal emitted(event_name: String, data: Variant)
## If the action is among [member NpcWorld.performs], end it with [method finish_action]. It comes again after a load.
signal action_started(action: String, target: String, data: Variant)
signal action_ended(action: String, outcome: String)
signal fact_changed(key: String, value: Variant)
## Each of its events, as the trace has it.
signal happened(event: Dictionary)

const Inspector := preload("inspector.gd")

## The name of a built-in, or of a behaviour in res://npcs or a mod.
@export var behaviour := "guard":
	set(value):
		behaviour = value
		notify_property_list_changed()
## The game moves and turns the node, by [member wished_velocity] and [member wished_yaw].
@export var moved_by_game := false:
	set(value):
		moved_by_game = value
		if world:
			world._roster.is_stale = true
@export var squad := ""
## The tags of the NPCs that it senses as it does players.
@export var notices: PackedStringArray = []
## Without this, its behaviour decides.
@export var opens_doors := false
@export var keys: PackedStringArray = []
## Whether it steps round other NPCs.
@export var avoid := true
@export_range(0, 100, 0.1, "or_greater", "suffix:m") var sight_range := 10.0
@export_range(0, 360, 1, "degrees") var fov := 60.0
## Any other keys of a scene's [code][[npc]][/code], such as eye_height.
@export var more_keys := {}
## The behaviour's parameters. The inspector shows each by itself.
@export_storage var params := {}

var state: String:
	get:
		return description.get("state", "")
## With [member moved_by_game], what it wants next, and how far it has yet to go.
var wished_velocity := Vector3.ZERO
var wished_yaw := 0.0
var distance_left := 0.0

var _action_id := 0


## Sends it a signal, which its behaviour may handle.
func send_signal(signal_name: String, data: Variant = null, from: NpcBody = null) -> void:
	_send("signal", {"name": signal_name, "to": self, "data": data, "from": from})


## Ends the action of the latest [signal action_started].
func finish_action(failed := false) -> void:
	_send("finish", {"name": self, "id": _action_id, "failed": failed})


## Stops it, as for a ragdoll. Until [method resume] the game moves the node.
func suspend() -> void:
	_send("suspend", {"name": self})


func resume() -> void:
	_send("resume", {"name": self})


## Has changes to its properties and parameters take effect. Its state and memory carry on.
func apply_changes() -> void:
	var fields := _fields()
	fields.erase("facts")
	_send("update", {"npc": fields})


## Returns why it sees someone or does not, in words.
func explain(target: NpcBody) -> String:
	return world.request({"type": "query", "explain": {"npc": self, "target": target}}).get("explain", {}).get("why", "") if world else ""


func _kind() -> String:
	return "npc"


func _fields() -> Dictionary:
	return more_keys.merged(super()).merged({
		"behaviour": behaviour, "params": params, "squad": squad if squad else null, "notices": notices, "avoid": avoid,
		"opens_doors": true if opens_doors else null, "keys": keys, "sight_range": sight_range, "fov": fov,
	})


func _is_moved_by_game() -> bool:
	return moved_by_game or description.get("suspended", false)


func _tell(event: Dictionary) -> void:
	var event_name: String = event.get("name", "")
	match event.event:
		"state":
			state_entered.emit(event.state)
		"seen":
			saw.emit(event.target)
		"lost":
			lost_sight.emit(event.get("target", ""))
		"heard":
			heard.emit(event_name, Vector3(event.at[0], event.at[1], event.at[2]))
		"arrived":
			arrived.emit()
		"blocked":
			blocked.emit(event.get("reason", ""))
		"say", "line":
			spoke.emit(event.text)
		"emit":
			emitted.emit(event_name, event.get("data"))
		"action":
			_start_action(event_name, event)
		"action_end":
			action_ended.emit(event_name, event.outcome)
		"fact":
			fact_changed.emit(event_name, event.get("data"))
	happened.emit(event)


func _start_action(action: String, fields: Dictionary) -> void:
	_action_id = fields.id
	action_started.emit(action, fields.get("target", ""), fields.get("data"))


func _get_property_list() -> Array[Dictionary]:
	return Inspector.properties(behaviour, params) if Engine.is_editor_hint() else ([] as Array[Dictionary])


func _validate_property(property: Dictionary) -> void:
	if property.name == "behaviour" and Engine.is_editor_hint():
		property.hint = PROPERTY_HINT_ENUM_SUGGESTION
		property.hint_string = ",".join(Inspector.names())


func _get(property: StringName) -> Variant:
	if not property.begins_with(Inspector.PREFIX):
		return null
	var param := property.trim_prefix(Inspector.PREFIX)
	return params[param] if params.has(param) else _property_get_revert(property)


func _set(property: StringName, value: Variant) -> bool:
	if not property.begins_with(Inspector.PREFIX):
		return false
	# Instances of one scene may share the dictionary.
	params = params.duplicate()
	params[property.trim_prefix(Inspector.PREFIX)] = value
	if Engine.is_editor_hint() and Inspector.is_unset(behaviour, property, value):
		params.erase(property.trim_prefix(Inspector.PREFIX))
	return true


func _property_can_revert(property: StringName) -> bool:
	return property.begins_with(Inspector.PREFIX)


func _property_get_revert(property: StringName) -> Variant:
	return Inspector.default_of(behaviour, property) if property.begins_with(Inspector.PREFIX) else null


func _get_configuration_warnings() -> PackedStringArray:
	return Inspector.warnings(behaviour, params) + Inspector.export_warnings()
