class_name NpcWorld
extends Node
## Runs the NPCs that lie under its parent, one tick for each physics frame. docs/godot.md is the manual.

signal started
## Each event of a tick, as the trace has it.
signal happened(event: Dictionary)
## A body has come that no node stands for, as from a load. An [NpcCharacter] that is added with its name as id takes it over.
signal body_added(description: Dictionary)
## Something was refused, or a behaviour faulted. With nothing connected, it goes to Godot's errors.
signal problem(message: String)

enum Source { COLLIDERS, MESHES, NAVIGATION_MESH }

const Level := preload("level.gd")
const Mods := preload("mods.gd")
const Parts := preload("parts.gd")
const Roster := preload("roster.gd")
const SceneText := preload("scene_text.gd")
const Values := preload("values.gd")

const _SOURCE_NAMES: Array[String] = ["static colliders in collision_layers, other than a WorldBoundaryShape3D", "meshes", "baked navigation mesh"]

## What the level is made from. With a navigation mesh, the colliders still stop sight.
@export var level_source := Source.COLLIDERS
@export_flags_3d_physics var collision_layers := 0xFFFFFFFF
## Keys of a scene's [code][level][/code], such as max_step.
@export var level_rules := {}
@export var random_seed := 0
## The actions that the game plays, and ends with [method NpcCharacter.finish_action].
@export var performs: PackedStringArray = []
## The world's facts at the start, and those that behaviours may set.
@export var facts := {}
@export var shared_facts: PackedStringArray = []
## More tables of a scene, such as [code][[link]][/code] and [code][dialogue][/code].
@export_multiline var more_toml := ""
@export_group("Running")
## Each folder or zip in it is a mod.
@export var mods_folder := "user://mods"
## Reloads behaviours when their files change.
@export var watch_files := true
## Starts and steps by itself. Otherwise call [method start] and [method step].
@export var automatic := true
## More options of the C library, such as workers and limits.
@export var options := {}

var tick := 0
var is_running: bool:
	get:
		return _client != null

static var _worlds: Array[NpcWorld] = []

var _client: NpcClient
var _text: SceneText
var _roster := Roster.new()
var _parts := Parts.new(_roster)
# Counts starts and loads. A handler may make one, and the rest of its frame is then of a world that has gone.
var _fresh_starts := 0
var _save_to_load: PackedByteArray = []


## Returns the world whose parent is the nearest ancestor of a node, or null.
static func nearest_to(node: Node) -> NpcWorld:
	var nearest: NpcWorld
	for world: NpcWorld in _worlds:
		if world._scope().is_ancestor_of(node) and (nearest == null or nearest._scope().is_ancestor_of(world._scope())):
			nearest = world
	return nearest


func _enter_tree() -> void:
	_worlds.append(self)
	for node: Node in _scope().find_children("*", "Node3D", true, false):
		if node is NpcPart and node.is_inside_tree():
			node._join(nearest_to(node))


func _exit_tree() -> void:
	_worlds.erase(self)


func _physics_process(_delta: float) -> void:
	if automatic and is_running:
		step()
	elif automatic:
		# CSG shapes have no triangles until the calls that they have deferred are made.
		_start_automatically.call_deferred()


## Starts afresh from the scene as it is now, with the mods that are there now.
func start() -> bool:
	_text = _scene_text()
	var message := {"type": "start", "scene": _text.joined(), "terrain": _terrain()}
	if message.terrain.get("navmesh", message.terrain).indices.is_empty():
		_report("there is no level under %s: it has no %s" % [_scope().get_path(), _SOURCE_NAMES[level_source]])
		return false
	var players_mods := Mods.inside(mods_folder)
	var frame := _open(Mods.own() + players_mods, message)
	if frame.is_empty() and players_mods:
		frame = _open(Mods.own(), message)
		if frame:
			_report("the mods in %s are left out" % mods_folder)
	if frame.is_empty():
		return false
	_parts.forget_comings_and_goings()
	_take(frame)
	if _save_to_load:
		_restore(request({"type": "load", "save": _base64(_save_to_load)}))
		_save_to_load = []
	started.emit()
	return true


## Sends what has been queued, and runs ticks.
func step(ticks := 1) -> void:
	if not is_running:
		return
	var entries := _parts.take_inputs()
	var message := _roster.places().merged({"type": "step", "ticks": ticks, "poses": false})
	var frame := _client.request(message.merged({"inputs": entries.map(func(entry: Parts.Entry) -> Dictionary: return entry.input)}))
	if frame.type == "error" and entries:
		# One input that is wrongly written must not cost the others.
		for entry: Parts.Entry in entries:
			_take(_accepted(_client.request({"type": "step", "ticks": 0, "poses": false, "inputs": [entry.input]}), entry.origin), [entry])
		frame = _client.request(message)
	_take(_accepted(frame), entries)


## Queues an input of the bridge. Vectors and this add-on's nodes may stand for points and names.
func send(type: String, fields: Dictionary) -> void:
	_parts.send(type, fields, self)


## Sends a request of the bridge that does not return a frame, such as a query. A refusal is reported, and gives an empty reply.
func request(message: Dictionary) -> Dictionary:
	if not is_running:
		_report("the world has not started")
		return {}
	return _accepted(_client.request(Values.plain(message, self)))


func make_noise(at: Vector3, reach: float, noise := "") -> void:
	send("noise", {"at": at, "range": reach, "name": noise})


## Sets one of the world's facts. Null removes it.
func set_fact(key: String, value: Variant) -> void:
	send("set_fact", {"key": key, "value": value})


## Returns the NPC or player with an id, or null.
func find_body(id: String) -> NpcBody:
	return _parts.named("body", id)


## Loads the behaviours' files again. States and memories carry on.
func reload() -> bool:
	return not request({"type": "reload"}).is_empty()


## Returns a save, for the game to keep with its own. It is empty on failure.
func save_game() -> PackedByteArray:
	return _fetch({"type": "save"}, "save")


## Returns one NPC with all that it knows, for [method import_npc] in any world. It is empty on failure.
func export_npc(npc: NpcCharacter) -> PackedByteArray:
	return _fetch({"type": "export", "name": npc}, "npc")


## Brings in an exported NPC. Its node is for a handler of [signal body_added] to make.
func import_npc(exported: PackedByteArray, at: Vector3) -> void:
	send("import", {"npc": _base64(exported), "at": at})


## Brings in an NPC from a template, such as a mod's. Its node is for a handler of [signal body_added] to make.
func spawn(template: String, id: String, at: Vector3) -> void:
	send("spawn", {"template": template, "name": id, "at": at})


## Goes back to a save. Before the world has started, it does so as it starts.
func load_game(save: PackedByteArray) -> bool:
	if not is_running:
		_save_to_load = save
		return true
	var frame := request({"type": "load", "save": _base64(save)})
	if frame:
		_parts.keep_only_comings()
	_restore(frame)
	return not frame.is_empty()


## Lets a browser watch this world until the next [method start], and returns the address. It also opens that, unless told not to.
func open_viewer(opens_browser := true) -> String:
	var reply := request({"type": "view"})
	if reply and opens_browser:
		OS.shell_open(reply.one_use_url)
	return reply.get("url", "")


func _start_automatically() -> void:
	automatic = is_running or not is_inside_tree() or start()


func _scope() -> Node:
	return self if get_parent() is Window else get_parent()


func _open(mods: PackedStringArray, start_message: Dictionary) -> Dictionary:
	var cache := ProjectSettings.globalize_path("user://npchost_cache")
	var client := NpcClient.new(options.merged({"mods": mods, "watch": watch_files, "cache": cache}))
	var frame := _accepted(client.request(start_message))
	if frame:
		_client = client
	return frame


func _fetch(message: Dictionary, key: String) -> PackedByteArray:
	if _parts.has_inputs():
		step(0)
	var reply := request(message)
	_report_problems(reply, [])
	return Marshalls.base64_to_raw(reply[key]) if reply else PackedByteArray()


func _base64(bytes: PackedByteArray) -> String:
	return Marshalls.raw_to_base64(bytes) if bytes else ""


func _terrain() -> Dictionary:
	var terrain := Level.triangles(_scope(), level_source == Source.MESHES, collision_layers)
	if level_source == Source.NAVIGATION_MESH:
		terrain.navmesh = Level.navmesh(_scope())
	return terrain.merged(level_rules)


func _scene_text() -> SceneText:
	var text := SceneText.new()
	text.add_fields(Values.plain({
		"seed": random_seed, "tick_rate": Engine.physics_ticks_per_second, "performs": performs, "shared_facts": shared_facts, "facts": facts,
	}, self), self)
	text.add_text(more_toml, "%s:more_toml" % get_path())
	for part: NpcPart in _parts.all():
		text.add_table(part._kind(), Values.plain(part._fields(), part), part)
	return text


func _admit(part: NpcPart) -> bool:
	var has_joined := _parts.join(part, _scope())
	if not has_joined:
		_report('%s: the id "%s" is taken' % [part.get_path(), part.id_in_world()])
	return has_joined


# Nodes move before any signal, so that a handler sees one tick throughout.
func _take(frame: Dictionary, entries: Array[Parts.Entry] = []) -> void:
	if frame.is_empty():
		return
	tick = frame.tick
	if frame.has("full"):
		_fresh_starts += 1
	var fresh_starts := _fresh_starts
	var bereft_and_unclaimed := _roster.take_frame(frame, _client.poses(), _parts.named)
	_roster.move_nodes()
	for node: Variant in bereft_and_unclaimed[0]:
		if is_instance_valid(node):
			node.removed.emit()
	for description: Dictionary in bereft_and_unclaimed[1]:
		body_added.emit(description)
	for event: Dictionary in frame.get("events", []):
		if fresh_starts == _fresh_starts:
			_tell(event)
	_report_problems(frame, entries)
	_report_problems(frame.get("reloaded", {}), [])
	for warning: String in frame.get("warnings", []):
		push_warning("npchost: " + warning)


func _tell(event: Dictionary) -> void:
	if event.event == "fault":
		_report(event.message)
	elif event.event == "door":
		_show_door(event.name, event.state != "closed")
	var npc := _parts.named("body", event.get("npc", "")) as NpcCharacter
	if npc:
		npc._tell(event)
	happened.emit(event)


func _show_door(id: String, is_open: bool) -> void:
	var door := _parts.named("door", id) as NpcDoor
	if door:
		door._show(is_open)


func _restore(frame: Dictionary) -> void:
	if frame.is_empty():
		return
	_take(frame)
	var doors := {}
	for door: Dictionary in frame.get("doors", []):
		doors[door.id] = true
		_show_door(door.id, door.get("open", false))
	# A door or a marker that came after the save is still in the game's scene.
	for part: NpcPart in _parts.all():
		if part is not NpcBody and part._came_late and not (part is NpcDoor and doors.has(part.id_in_world())):
			_parts.add(part)
	for node: Variant in _roster.nodes():
		if is_instance_valid(node):
			node.reset_physics_interpolation()
			node.restored.emit(_roster.place_at(node._pose_at))
	for action: Dictionary in frame.get("actions", []):
		var npc := find_body(action.npc) as NpcCharacter
		if npc:
			npc._start_action(action.name, action)


func _accepted(reply: Dictionary, origin := "") -> Dictionary:
	if reply.type != "error":
		return reply
	if reply.has("problems"):
		_report_problems(reply, [])
	else:
		_report((origin + ": " if origin else "") + reply.message)
	return {}


func _report_problems(reply: Dictionary, entries: Array[Parts.Entry]) -> void:
	for found: Dictionary in reply.get("problems", []):
		_report("%s: %s" % [entries[found.input].origin, found.message] if found.has("input") else _text.explain(found))


func _report(message: String) -> void:
	if problem.has_connections():
		problem.emit(message)
	else:
		push_error("npchost: " + message)
