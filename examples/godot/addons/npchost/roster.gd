extends RefCounted
## Ties a world's bodies to their nodes, and carries places, poses and wishes between them.

const Values := preload("values.gd")

const _POSE_NUMBERS := 8

## True when the lists that each tick walks must be made again.
var is_stale := true

# Each body's description, by its name in lower case.
var _descriptions: Dictionary[String, Dictionary] = {}
var _names: Dictionary[int, String] = {}
var _nodes: Dictionary[int, NpcBody] = {}
var _numbers: PackedFloat32Array = []
var _ids: PackedInt32Array = []
var _moved_by_game: Array[NpcBody] = []
var _moved_by_host: Array[NpcBody] = []
# For each of those, where its numbers start and the scale of its node.
var _starts: PackedInt32Array = []
var _scales: PackedVector3Array = []


## Gives a node the body of its name, if there is one.
func claim(node: NpcBody) -> bool:
	var description: Dictionary = _descriptions.get(node.id_in_world().to_lower(), {})
	if description:
		_bind(node, description)
	return not description.is_empty()


## Parts a body that is about to be removed from its node and its name. It returns false if there is none.
func release(name: String) -> bool:
	var description: Dictionary = _descriptions.get(name.to_lower(), {})
	if description:
		_unbind(description.id)
	return _descriptions.erase(name.to_lower())


## Takes a frame's bodies. It returns the nodes that have lost theirs, and the descriptions of new bodies that have no node.
func take_frame(frame: Dictionary, poses: PackedByteArray, node_named: Callable) -> Array[Array]:
	var bereft := []
	var unclaimed := []
	for body_id: int in _names.keys() if frame.has("full") else frame.get("removed", []):
		bereft.append(_nodes.get(body_id))
		_unbind(body_id)
		_descriptions.erase(_names[body_id])
		_names.erase(body_id)
	for description: Dictionary in frame.get("bodies", []):
		var is_new := not _names.has(int(description.id))
		is_stale = is_stale or is_new
		_names[int(description.id)] = description.name.to_lower()
		_descriptions[description.name.to_lower()] = description
		var node: NpcBody = node_named.call("body", description.name)
		if node:
			_bind(node, description)
		elif is_new:
			unclaimed.append(description)
	_numbers = poses.to_float32_array()
	if is_stale:
		_ids = poses.to_int32_array()
	for wish: Array in frame.get("wishes", []):
		_take_wish(wish)
	return [bereft.filter(func(node: Variant) -> bool: return is_instance_valid(node) and node._body_id == 0), unclaimed]


## Returns the fields of a step that say where the game has put its bodies.
func places() -> Dictionary:
	_refresh()
	var numbers := []
	var facings: PackedFloat64Array = []
	var wants_wishes := false
	for node: NpcBody in _moved_by_game:
		var place := node.global_transform
		if place.is_finite():
			numbers.append_array([node._body_id, place.origin.x, place.origin.y, place.origin.z])
			facings.append(Values.facing_of(place.basis))
			wants_wishes = wants_wishes or node is NpcCharacter
	return {"places": numbers, "facings": facings, "wishes": wants_wishes}


func move_nodes() -> void:
	_refresh()
	var numbers := _numbers
	# This is place_at, written out because a call would cost as much again.
	for i: int in _starts.size():
		var at := _starts[i]
		var basis := Basis(Vector3.UP, -deg_to_rad(numbers[at + 4] + 90.0)) * Basis.from_scale(_scales[i])
		_moved_by_host[i].global_transform = Transform3D(basis, Vector3(numbers[at + 1], numbers[at + 2], numbers[at + 3]))


func place_at(at: int) -> Transform3D:
	return Transform3D(Basis(Vector3.UP, Values.yaw_of(_numbers[at + 4])), Vector3(_numbers[at + 1], _numbers[at + 2], _numbers[at + 3]))


func velocity_of(node: NpcBody) -> Vector3:
	_refresh()
	var at := node._pose_at
	return Vector3(_numbers[at + 5], _numbers[at + 6], _numbers[at + 7])


func nodes() -> Array[NpcBody]:
	_refresh()
	return _moved_by_game + _moved_by_host


func _bind(node: NpcBody, description: Dictionary) -> void:
	is_stale = is_stale or node._body_id != int(description.id) or node.description.get("suspended") != description.get("suspended")
	node.description = description
	node._body_id = description.id
	_nodes[node._body_id] = node


func _unbind(body_id: int) -> void:
	var node: Variant = _nodes.get(body_id)
	_nodes.erase(body_id)
	is_stale = true
	if is_instance_valid(node) and node._body_id == body_id:
		node._body_id = 0
		node.description = {}


func _take_wish(wish: Array) -> void:
	var node: Variant = _nodes.get(int(wish[0]))
	if is_instance_valid(node) and node is NpcCharacter:
		node.wished_velocity = Vector3(wish[1], wish[2], wish[3])
		node.wished_yaw = Values.yaw_of(wish[4])
		node.distance_left = wish[8]


func _refresh() -> void:
	if not is_stale:
		return
	is_stale = false
	_moved_by_game = []
	_moved_by_host = []
	_starts = []
	_scales = []
	for at: int in range(0, _ids.size(), _POSE_NUMBERS):
		var node: Variant = _nodes.get(_ids[at])
		if not is_instance_valid(node) or not node.is_inside_tree():
			continue
		node._pose_at = at
		if node._is_moved_by_game():
			_moved_by_game.append(node)
		else:
			_moved_by_host.append(node)
			_starts.append(at)
			_scales.append(node.global_basis.get_scale())
