extends Node
## Uses the add-on's nodes as a game would. A check that fails is printed as an error.

const MOD := "user://mods/test"

var stage: Node3D
var world: NpcWorld
var problems: PackedStringArray


func run(_arguments: PackedStringArray) -> void:
	for method: Dictionary in get_script().get_script_method_list():
		if method.name.begins_with("test_"):
			write_mod("probe", "")
			stage = Node3D.new()
			stage.name = "Stage"
			add_child(stage)
			problems = []
			world = NpcWorld.new()
			world.automatic = false
			world.watch_files = false
			world.problem.connect(func(message: String) -> void: problems.append(message))
			stage.add_child(world)
			add_box(Vector3(10, -0.5, 10), Vector3(20, 1, 20))
			await call(method.name)
			expect(problems, PackedStringArray())
			stage.free()
			print("ran ", method.name)


func expect(got: Variant, wanted: Variant) -> void:
	if typeof(got) != typeof(wanted) or got != wanted:
		push_error("got %s, want %s" % [got, wanted])


func expect_near(got: Vector3, wanted: Vector3, within := 0.5) -> void:
	if not got.distance_to(wanted) <= within:
		push_error("got %s, want %s" % [got, wanted])


func expect_problem(part: String) -> void:
	if not part in "\n".join(problems):
		push_error("got %s, want a problem with %s" % [problems, part])
	problems = []


func write_mod(behaviour: String, handlers: String, more_keys := "") -> void:
	DirAccess.make_dir_recursive_absolute(MOD + "/behaviours")
	FileAccess.open(MOD + "/mod.toml", FileAccess.WRITE).store_string("name = 'test'\nversion = '1'")
	FileAccess.open("%s/behaviours/%s.lua" % [MOD, behaviour], FileAccess.WRITE).store_string("return { initial = 'a', states = { a = { %s } }, %s }" % [handlers, more_keys])


func add(node: Node3D, node_name: String, at: Vector3, properties := {}, parent: Node = stage) -> Node3D:
	node.name = node_name
	for key: String in properties:
		node.set(key, properties[key])
	parent.add_child(node)
	node.global_position = at
	return node


func add_box(at: Vector3, size: Vector3) -> void:
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = size
	add(StaticBody3D.new(), "Box", at).add_child(shape)


func add_npc(node_name: String, at: Vector3, properties := {}) -> NpcCharacter:
	return add(NpcCharacter.new(), node_name, at, properties.merged({"behaviour": "probe"}))


func record(from: Signal) -> Array:
	var calls := []
	from.connect(func(a: Variant = null, b: Variant = null, _c: Variant = null) -> void: calls.append([a, b] if b else a))
	return calls


func test_two_nodes_make_a_guard() -> void:
	var guard := add_npc("Guard", Vector3(5, 0, 15), {"behaviour": "guard", "scale": Vector3(2, 2, 2)})
	var states := record(guard.state_entered)
	var emits := record(guard.emitted)
	world.automatic = true
	await world.started
	var hero := add(NpcPlayer.new(), "Hero", Vector3(5, 0, 9))
	for i: int in 150:
		await get_tree().physics_frame
	expect(states.slice(0, 3), ["patrol", "notice", "chase"])
	expect(emits[0][0], "caught")
	expect_near(guard.position, hero.position, 1.5)
	expect_near(guard.scale, Vector3(2, 2, 2), 0.001)
	expect("m away" in guard.explain(hero), true)


func test_a_mod_overrides_the_game_and_reloads() -> void:
	write_mod("sentry", "signal = function(npc) npc.memory.n = 1 npc:say('first') end")
	var npc := add_npc("A", Vector3(5, 0, 5), {"behaviour": "sentry"})
	var said := record(npc.spoke)
	npc.send_signal("go")
	world.start()
	world.step(2)
	write_mod("sentry", "(")
	expect(world.reload(), false)
	expect_problem("sentry.lua:1")
	write_mod("sentry", "signal = function(npc, _, data) npc:say(data.word .. npc.memory.n) end")
	expect(world.reload(), true)
	npc.send_signal("go", {"word": "zweite ö "})
	world.step(2)
	expect(said, ["first", "zweite ö 1"])
	write_mod("sentry", "(")
	expect(world.start(), true)
	expect_problem("are left out")
	DirAccess.remove_absolute(MOD + "/behaviours/sentry.lua")


func test_watching_reloads_by_itself() -> void:
	world.watch_files = true
	var said := record(add_npc("A", Vector3(5, 0, 5)).spoke)
	world.start()
	write_mod("probe", "reloaded = function(npc) npc:say('new') end")
	for i: int in 3000:
		if said.is_empty():
			OS.delay_msec(10)
			world.step()
	expect(said, ["new"])


func test_a_load_brings_back_bodies_doors_and_actions() -> void:
	write_mod("probe", "enter = function(npc) npc:act('swing') end, acted = function(npc) npc:move_to({ x = 15, z = 5 }) end")
	world.performs = ["swing"]
	var npc := add_npc("A", Vector3(5, 0, 5))
	var victim := add_npc("B", Vector3(5, 0, 15))
	var door := add(NpcDoor.new(), "Door", Vector3(2, 0, 10))
	var actions := record(npc.action_started)
	world.start()
	world.step(100)
	door.open = true
	var save := world.save_game()
	var hash: String = world.request({"type": "hash"}).hash
	door.open = false
	npc.finish_action()
	victim.free()
	var late := add_npc("C", Vector3(9, 0, 15))
	world.step(400)
	expect_near(npc.position, Vector3(15, 0, 5))
	var gone := record(late.removed)
	world.body_added.connect(func(body: Dictionary) -> void: add_npc("Again", Vector3.ZERO, {"id": body.name}))
	expect(world.load_game(save.slice(0, 50)), false)
	expect_problem("cut short")
	expect(world.load_game(save), true)
	expect([actions, door.open, gone.size(), world.request({"type": "hash"}).hash], [["swing", "swing"], true, 1, hash])
	expect_near(npc.position, Vector3(5, 0, 5), 0.1)
	late.respawn()
	npc.finish_action()
	world.step(400)
	expect_near(stage.get_node("Again").position, Vector3(5, 0, 15), 0.1)
	expect_near(npc.position, Vector3(15, 0, 5))
	expect(late.state, "a")


func test_a_load_may_come_before_the_start() -> void:
	add_npc("A", Vector3(5, 0, 5))
	world.start()
	world.step(7)
	var save := world.save_game()
	world.free()
	world = NpcWorld.new()
	stage.add_child(world)
	world.load_game(save)
	await world.started
	expect([world.tick, world.find_body("a").state], [7, "a"])
	await get_tree().process_frame


func test_a_handler_may_load() -> void:
	write_mod("probe", "signal = function(npc) npc:emit('caught') npc:say('too late') end")
	var npc := add_npc("A", Vector3(5, 0, 5))
	var said := record(npc.spoke)
	world.start()
	world.step()
	var save := world.save_game()
	var door := add(NpcDoor.new(), "Later", Vector3(9, 0, 9))
	npc.emitted.connect(func(_name: String, _data: Variant) -> void: world.load_game(save))
	npc.send_signal("go")
	world.step(5)
	expect([world.tick, said, world.open_viewer(false).begins_with("http://127.0.0.1:")], [1, [], true])
	door.open = true
	world.step()


func test_npcs_come_from_exports_and_templates() -> void:
	write_mod("probe", "signal = function(npc, name) if name == 'learn' then npc.memory.trick = 'sit' elseif name == 'show' then npc:say(npc.memory.trick) end end")
	world.more_toml = "[[template]]\nid = 'recruit'\nbehaviour = 'guard'"
	var dog := add_npc("Dog", Vector3(5, 0, 5))
	world.body_added.connect(func(body: Dictionary) -> void: add_npc(body.name, Vector3.ZERO))
	world.start()
	dog.send_signal("learn")
	world.step(2)
	var exported := world.export_npc(dog)
	dog.free()
	world.start()
	world.import_npc(exported, Vector3(9, 0, 9))
	world.spawn("recruit", "Ada", Vector3(3, 0, 3))
	world.step()
	dog = world.find_body("Dog")
	var said := record(dog.spoke)
	dog.send_signal("show")
	world.step(2)
	expect([said, world.find_body("Ada").state], [["sit"], "patrol"])
	expect_near(dog.position, Vector3(9, 0, 9), 0.1)


func test_nodes_come_go_and_change_parents() -> void:
	write_mod("probe", "signal = function(npc, name) npc.memory.n = (npc.memory.n or 0) + 1 npc:emit(name, npc.memory.n) end")
	var events := record(world.happened)
	world.start()
	var first := add_npc("A", Vector3(5, 0, 5))
	var twin := add(NpcCharacter.new(), "A", Vector3(8, 0, 5), {"behaviour": "probe"}, add(Node3D.new(), "Squad", Vector3(1, 0, 1)))
	add_npc("Brief", Vector3(2, 0, 2)).free()
	first.send_signal("one")
	world.step(2)
	first.reparent(twin.get_parent().get_parent().get_node("Box"))
	first.send_signal("two")
	world.step(2)
	first.send_signal("last")
	first.free()
	var heir := add_npc("A", Vector3(12, 0, 12))
	heir.send_signal("anew")
	world.step(2)
	var emits := events.filter(func(e: Dictionary) -> bool: return e.event == "emit").map(func(e: Dictionary) -> String: return "%s %d" % [e.name, e.data])
	expect(emits, ["one 1", "two 2", "last 3", "anew 1"])
	expect(twin.id_in_world(), "Squad/A")
	expect_near(twin.global_position, Vector3(8, 0, 5), 0.1)
	expect_near(heir.position, Vector3(12, 0, 12), 0.1)


func test_mistakes_name_their_node_and_cost_nothing_else() -> void:
	write_mod("probe", "signal = function(npc, name) if name == 'loop' then while true do end end npc:say(name) end")
	var wrong := add_npc("Wrong", Vector3(5, 0, 5), {"behaviour": "guard", "params/patrol_sped": 2})
	expect(world.start(), false)
	expect_problem("Stage/Wrong: ")
	wrong.free()
	var npc := add_npc("A", Vector3(5, 0, 5))
	var said := record(npc.spoke)
	expect(world.start(), true)
	world.send("nonsense", {})
	npc.send_signal("hello")
	world.step(2)
	expect_problem("nonsense")
	expect([said, world.tick], [["hello"], 2])
	add_npc("Far", Vector3(500, 0, 5))
	world.step()
	expect_problem("Stage/Far: ")
	npc.send_signal("loop")
	world.step(2)
	expect_problem("probe.lua:1")


func test_an_endless_floor_is_no_level() -> void:
	stage.get_node("Box").get_child(0).shape = WorldBoundaryShape3D.new()
	expect(world.start(), false)
	expect_problem("WorldBoundaryShape3D")


func test_the_game_moves_a_body_by_its_wishes() -> void:
	write_mod("probe", "enter = function(npc) npc:move_to({ x = 15, z = 5 }) end")
	add_box(Vector3(10, 1, 5), Vector3(1, 2, 6))
	var npc := add_npc("A", Vector3(5, 0, 5), {"moved_by_game": true})
	var arrivals := record(npc.arrived)
	world.start()
	world.step(30)
	expect_near(npc.position, Vector3(5, 0, 5), 0)
	var velocity := Vector3.ZERO
	for i: int in 600:
		velocity = velocity.move_toward(npc.wished_velocity.limit_length(sqrt(10 * npc.distance_left)), 10 / 60.0)
		npc.position += velocity / 60
		npc.rotation.y = npc.wished_yaw
		world.step()
	expect(arrivals.size(), 1)
	expect_near(npc.position, Vector3(15, 0, 5))


func test_a_suspended_node_is_the_games() -> void:
	write_mod("probe", "signal = function(npc, name) npc:say(name) end")
	var npc := add_npc("A", Vector3(5, 0, 5))
	var said := record(npc.spoke)
	world.start()
	npc.suspend()
	world.step()
	npc.position.x = 9
	world.step()
	npc.resume()
	world.step(2)
	expect(said, ["shoved"])
	expect_near(npc.position, Vector3(9, 0, 5), 0.1)


func test_facts_go_both_ways() -> void:
	write_mod("probe", "signal = function(npc) npc:set_fact('sum', npc:fact('hour') + npc:fact('rain')) end")
	world.facts = {"hour": 7}
	var npc := add_npc("A", Vector3(5, 0, 5), {"facts": {"hp": 1}})
	var changes := record(npc.fact_changed)
	world.start()
	world.set_fact("rain", 2)
	npc.set_fact("hp", 30)
	npc.send_signal("add")
	world.step(2)
	expect(changes, [["sum", 9.0]])


func test_a_key_opens_a_door() -> void:
	write_mod("probe", "enter = function(npc) npc:move_to({ x = 15, z = 10 }) end")
	add_box(Vector3(10, 1.5, 4.5), Vector3(0.4, 3, 9))
	add_box(Vector3(10, 1.5, 15.5), Vector3(0.4, 3, 9))
	var toggles := record(add(NpcDoor.new(), "Door", Vector3(10, 0, 10), {"key": "iron", "rotation": Vector3(0, PI / 2, 0)}).toggled)
	var keeper := add_npc("Keeper", Vector3(5, 0, 10), {"opens_doors": true, "keys": ["iron"]})
	var thief := add_npc("Thief", Vector3(2, 0, 2), {"opens_doors": true})
	world.start()
	world.step(900)
	expect([toggles, keeper.position.x > 14, thief.position.x < 10], [[true, false], true, true])


func test_a_behaviour_opens_doors_unless_the_game_says_no() -> void:
	write_mod("probe", "", "opens_doors = true")
	var npcs := [add_npc("A", Vector3(5, 0, 5)), add_npc("B", Vector3(9, 0, 5), {"more_keys": {"opens_doors": false}})]
	world.start()
	var opens := func(npc: NpcCharacter) -> bool: return world.request({"type": "query", "inspect": {"npc": npc}}).inspect.npc.opens_doors
	expect(npcs.map(opens), [true, false])


func test_markers_come_at_the_start_and_later() -> void:
	var path := add(NpcPath.new(), "Way", Vector3.ZERO)
	var line: Path3D = add(Path3D.new(), "Line", Vector3(1, 0, 1), {"curve": Curve3D.new()}, path)
	line.curve.add_point(Vector3(14, 0, 2))
	var guard := add_npc("A", Vector3(5, 0, 5), {"behaviour": "guard", "params/path": NodePath("../Way")})
	add(NpcPost.new(), "Seat", Vector3(3, 0, 3), {"tags": ["seat"], "data": {"soft": true}})
	world.start()
	world.step(600)
	expect_near(guard.position, Vector3(15, 0, 3), 0.6)
	var wanderer := add_npc("B", Vector3(2, 0, 2), {"behaviour": "roam", "params/zone": NodePath("../Pen")})
	var zone := add(NpcZone.new(), "Pen", Vector3(15, 0, 15), {"radius": 3})
	var post := add(NpcPost.new(), "Gate", Vector3(3, 0, 17))
	guard.params = {}
	guard.sight_range = 3
	guard.apply_changes()
	world.step(1800)
	expect_near(wanderer.position, zone.position, 3.5)
	expect(guard.description.sight_range, 3.0)
	post.free()
	path.free()
	world.step()


func test_the_level_may_be_meshes_or_a_navigation_mesh() -> void:
	write_mod("probe", "enter = function(npc) npc:move_to({ x = 15, z = 5 }) end")
	add_box(Vector3(10, 1.5, 6), Vector3(1, 3, 12))
	var floor := BoxMesh.new()
	floor.size = Vector3(20, 1, 20)
	add(MeshInstance3D.new(), "Floor", Vector3(10, -0.5, 10), {"mesh": floor})
	var region: NavigationRegion3D = add(NavigationRegion3D.new(), "Region", Vector3(3, 0, 0), {"navigation_mesh": NavigationMesh.new()})
	region.navigation_mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	for box: Node in stage.find_children("*", "StaticBody3D", false, false):
		box.reparent(region)
	region.bake_navigation_mesh(false)
	add_npc("A", Vector3(5, 0, 5))
	var is_roundabout := []
	for source: NpcWorld.Source in NpcWorld.Source.values():
		world.level_source = source
		world.start()
		var path: Dictionary = world.request({"type": "query", "path": {"npc": "A", "to": Vector3(15, 0, 5)}}).path
		is_roundabout.append(path.status == "found" and path.length > 15)
	expect(is_roundabout, [true, false, true])
