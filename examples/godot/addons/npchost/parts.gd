extends RefCounted
## The nodes that have joined a world, and the inputs that wait for its next step.

const Roster := preload("roster.gd")
const Values := preload("values.gd")

var _roster: Roster
var _by_key := {}
var _queue: Array[Entry] = []


class Entry:
	var input := {}
	## The path of the node to name if the input is refused.
	var origin: String
	## For a part that comes or goes, its instance id. One that comes has no input until the step, by when it is in place.
	var coming := 0
	var going := 0


func _init(roster: Roster) -> void:
	_roster = roster


func all() -> Array:
	return _by_key.values()


func named(family: String, id: String) -> NpcPart:
	return _by_key.get(_key(family, id))


func has_inputs() -> bool:
	return not _queue.is_empty()


func send(type: String, fields: Dictionary, origin: Node) -> void:
	_entry_for(origin).input = {type: Values.plain(fields, origin)}


## Returns false if the part's id is taken.
func join(part: NpcPart, scope: Node) -> bool:
	var leaving := _queue.rfind_custom(func(entry: Entry) -> bool: return entry.going == part.get_instance_id())
	var has_only_moved := leaving >= 0 and not named(part._family(), part._given_id)
	if has_only_moved:
		_queue.remove_at(leaving)
	else:
		part._given_id = part.id if part.id else String(part.name)
		if part.id.is_empty() and named(part._family(), part._given_id):
			part._given_id = String(scope.get_path_to(part)).right(100)
		if named(part._family(), part._given_id):
			return false
		add(part)
	_by_key[_key(part._family(), part._given_id)] = part
	_roster.is_stale = true
	return true


func add(part: NpcPart) -> void:
	_entry_for(part).coming = part.get_instance_id()
	# An NPC may name a marker that enters the tree just after it.
	var at := _queue.size() - 1
	while part is not NpcBody and at > 0 and _queue[at - 1].coming and instance_from_id(_queue[at - 1].coming) is NpcBody:
		at -= 1
	_queue.insert(at, _queue.pop_back())


func leave(part: NpcPart) -> void:
	_by_key.erase(_key(part._family(), part._given_id))
	_roster.is_stale = true
	var entry := _entry_for(part)
	entry.going = part.get_instance_id()
	entry.input = part._removal()


## For a start, whose scene holds every part.
func forget_comings_and_goings() -> void:
	for part: NpcPart in all():
		part._came_late = false
	_queue = _queue.filter(func(entry: Entry) -> bool: return not entry.coming and not entry.going)


## For a load, which ends the world that the inputs were meant for.
func keep_only_comings() -> void:
	_queue = _queue.filter(func(entry: Entry) -> bool: return entry.coming != 0)


func take_inputs() -> Array[Entry]:
	var taken: Array[Entry] = []
	var never_came := {}
	for entry: Entry in _queue:
		if entry.coming:
			var part := instance_from_id(entry.coming) as NpcPart
			if part and named(part._family(), part._given_id) == part:
				entry.input = _arrival(part)
			else:
				never_came[entry.coming] = true
		elif never_came.has(entry.going):
			continue
		elif entry.going and entry.input.has("remove") and not _roster.release(entry.input.remove.name):
			continue
		if entry.input:
			taken.append(entry)
	_queue = []
	return taken


# A node takes over a body of its name that has none.
func _arrival(part: NpcPart) -> Dictionary:
	part._came_late = true
	return {} if part is NpcBody and _roster.claim(part) else Values.plain(part._addition(), part)


func _entry_for(origin: Node) -> Entry:
	var entry := Entry.new()
	entry.origin = String(origin.get_path()) if origin.is_inside_tree() else String(origin.name)
	_queue.append(entry)
	return entry


func _key(family: String, id: String) -> String:
	return family + ":" + id.to_lower()
