extends Node3D
## A guard patrols two floors. The hero shows himself and runs, until you take over with the arrow keys.

const COLOURS := {"patrol": Color(0.3, 0.6, 1), "notice": Color(1, 0.75, 0.2), "chase": Color(1, 0.25, 0.2), "give_up": Color(0.7, 0.45, 1)}
const SAVE_FILE := "user://demo.save"

@onready var world: NpcWorld = $NpcWorld
@onready var guard: NpcCharacter = $Guard
@onready var hero: CharacterBody3D = $Hero
@onready var door: NpcDoor = $Door
@onready var words: Label3D = $Guard/Words
@onready var paint: StandardMaterial3D = $Guard/Model.material_override


func _ready() -> void:
	guard.state_entered.connect(_on_state_entered)
	guard.spoke.connect(words.set_text)
	door.toggled.connect(_on_door_toggled)
	$Hero/Player.restored.connect(func(place: Transform3D) -> void: hero.global_position = place.origin)
	_play_the_hero()


func _unhandled_key_input(event: InputEvent) -> void:
	if not event.is_pressed() or event.is_echo():
		return
	match event.keycode:
		KEY_E:
			door.open = not door.open
		KEY_V:
			print(world.open_viewer())
		KEY_F5:
			FileAccess.open(SAVE_FILE, FileAccess.WRITE).store_buffer(world.save_game())
		KEY_F9:
			world.load_game(FileAccess.get_file_as_bytes(SAVE_FILE))
			_on_state_entered(guard.state)


func _on_state_entered(state: String) -> void:
	paint.albedo_color = COLOURS.get(state, Color.WHITE)


func _on_door_toggled(is_open: bool) -> void:
	create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS).tween_property($Door/Leaf, "position:y", -1.3 if is_open else 1.2, 0.2)


func _play_the_hero() -> void:
	await guard.arrived
	door.open = true
	await hero.walk_to(Vector3(9.2, 0, 8))
	while guard.state != "chase":
		await guard.state_entered
	await hero.walk_to(Vector3(6.5, 0, 8))
	if not hero.is_steered:
		door.open = false
	await hero.walk_to(Vector3(3, 0, 10))
