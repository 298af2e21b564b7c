extends Node
## Prints the mean frame time of so many patrolling guards, by turns with the add-on and the usual way.

const SIDE := 160
const PLAYERS := 4
const WARM_FRAMES := 120
const TURN_FRAMES := 30

var random := RandomNumberGenerator.new()
var players: Array[Node3D] = []


## A guard as Godot's tutorials make one. It collides only with the level, and avoids nobody.
class UsualGuard extends CharacterBody3D:
	var points: Array[Vector3]
	var players: Array[Node3D]
	var agent := NavigationAgent3D.new()
	var state := "patrol"
	var timer := 0.0
	var next := 0

	func _ready() -> void:
		var shape := CollisionShape3D.new()
		shape.shape = CapsuleShape3D.new()
		shape.shape.radius = 0.35
		shape.position.y = 1.01
		collision_layer = 0
		add_child(shape)
		add_child(agent)
		agent.target_position = points[0]

	func _physics_process(delta: float) -> void:
		var seen := _visible_player()
		timer -= delta
		match state:
			"patrol":
				if seen:
					_enter("notice", 0.5)
				elif agent.is_navigation_finished():
					next = (next + 1) % points.size()
					agent.target_position = points[next]
			"notice":
				if timer <= 0:
					_enter("chase", 3)
			"chase":
				if seen:
					timer = 3
					if agent.target_position.distance_to(seen.position) > 1:
						agent.target_position = seen.position
				elif timer <= 0:
					_enter("give_up", 2)
			"give_up":
				if timer <= 0:
					_enter("patrol", 0)
		if state == "patrol" or state == "chase":
			var way := (agent.get_next_path_position() - position) * Vector3(1, 0, 1)
			velocity = way.normalized() * (6.0 if state == "chase" else 2.2)
			rotation.y = atan2(-way.x, -way.z)
			move_and_slide()

	func _enter(next_state: String, seconds: float) -> void:
		state = next_state
		timer = seconds

	func _visible_player() -> Node3D:
		for player: Node3D in players:
			var way := player.position - position
			if way.length() < 10 and way.angle_to(-basis.z) < PI / 6:
				var ray := PhysicsRayQueryParameters3D.create(position + Vector3(0, 1.5, 0), player.position + Vector3.UP)
				if get_world_3d().direct_space_state.intersect_ray(ray).is_empty():
					return player
		return null


func run(arguments: PackedStringArray) -> void:
	random.seed = 1
	_build_level()
	var ours := Node3D.new()
	var usual := Node3D.new()
	add_child(ours)
	add_child(usual)
	var world := NpcWorld.new()
	world.process_mode = Node.PROCESS_MODE_DISABLED
	usual.process_mode = Node.PROCESS_MODE_DISABLED
	add_child(world)
	for i: int in PLAYERS:
		players.append(NpcPlayer.new())
		players[i].position = _open_spot(Vector3(SIDE, 0, SIDE) / 2, SIDE)
		add_child(players[i])
	for i: int in arguments[0].to_int():
		_add_guards(ours, usual)
	var sides: Array[Node] = [world, usual]
	var totals := [0.0, 0.0]
	for side: Node in sides:
		await _time(side, WARM_FRAMES)
	var turns := arguments[1].to_int()
	for turn: int in turns:
		for i: int in 2:
			totals[i] += await _time(sides[i], TURN_FRAMES) / turns
	print("result %f %f %d %d" % [totals[0], totals[1], await _count_walkers(world, ours), await _count_walkers(usual, usual)])


# A disabled body leaves the physics world, so each side pays only for its own.
func _time(side: Node, frames: int) -> float:
	side.process_mode = Node.PROCESS_MODE_INHERIT
	for i: int in 3:
		await get_tree().process_frame
	var began := Time.get_ticks_usec()
	for i: int in frames:
		await get_tree().process_frame
	var microseconds := float(Time.get_ticks_usec() - began) / frames
	side.process_mode = Node.PROCESS_MODE_DISABLED
	return microseconds


func _count_walkers(side: Node, parent: Node) -> int:
	var before := parent.get_children().map(func(node: Node3D) -> Vector3: return node.position)
	await _time(side, 30)
	return range(before.size()).filter(func(i: int) -> bool: return parent.get_child(i).position.distance_to(before[i]) > 0.5).size()


func _add_guards(ours: Node, usual: Node) -> void:
	var home := _open_spot(Vector3(SIDE, 0, SIDE) / 2, SIDE)
	var path := NpcPath.new()
	var theirs := UsualGuard.new()
	for i: int in 4:
		var point := Node3D.new()
		point.position = _open_spot(home, 15)
		path.add_child(point)
		theirs.points.append(point.position)
	add_child(path, true)
	var guard := NpcCharacter.new()
	guard.position = home
	guard.avoid = false
	guard.params = {"path": path}
	ours.add_child(guard, true)
	theirs.position = home
	theirs.players = players
	usual.add_child(theirs)


func _open_spot(near: Vector3, reach: float) -> Vector3:
	var spot := near + Vector3(random.randf_range(-reach, reach), 0, random.randf_range(-reach, reach))
	var is_open := minf(spot.x, spot.z) > 2 and maxf(spot.x, spot.z) < SIDE - 2 and (fmod(spot.x, 16) < 6 or fmod(spot.z, 16) < 6)
	return spot if is_open else _open_spot(near, reach)


func _build_level() -> void:
	var region := NavigationRegion3D.new()
	add_child(region)
	_add_box(region, Vector3(SIDE, -1, SIDE) / 2, Vector3(SIDE, 1, SIDE))
	for x: int in range(10, SIDE, 16):
		for z: int in range(10, SIDE, 16):
			_add_box(region, Vector3(x, 2, z), Vector3(3, 4, 3))
	region.navigation_mesh = NavigationMesh.new()
	region.bake_navigation_mesh(false)


func _add_box(parent: Node, at: Vector3, size: Vector3) -> void:
	var body := StaticBody3D.new()
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = size
	body.position = at
	body.add_child(shape)
	parent.add_child(body)
