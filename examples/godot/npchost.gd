# A client of "npchost serve --listen", for Godot 3.
#
# Godot drops a message that is larger than its buffers, which start at 64 KB. Raise
# them under network/limits/websocket_client, as project.godot does.
extends Node

signal opened
signal closed
signal added(body)
signal removed(body)
# Each event of a step: its kind is event.event.
signal happened(event)
# Error replies, refused inputs, a level's warnings and failed reloads.
signal problem(message)
# Every reply, after the signals above.
signal replied(reply)

const PROTOCOL := 1

class Body:
	var id: int
	var name: String
	var state: String
	var prompt: String
	# The kind of the link that it is on, such as "ladder" or "drop", or empty.
	var crossing: String
	var is_player: bool
	var position: Vector3
	# Degrees: 0 looks along +X and 90 along +Z.
	var facing: float
	# The desired velocity, for a game with its own physics.
	var velocity: Vector3

	# The rotation.y that turns a node's front, -Z, to the facing.
	func yaw() -> float:
		return -deg2rad(facing + 90)

# Every NPC and player, by id.
var bodies := {}
var tick := 0
var tick_rate := 0

var _socket := WebSocketClient.new()
var _is_open := false
var _unanswered := 0
var _inputs := []


func _init() -> void:
	_socket.connect("connection_established", self, "_on_established")
	_socket.connect("connection_error", self, "_on_closed")
	_socket.connect("connection_closed", self, "_on_closed")
	_socket.connect("data_received", self, "_on_data")


func _process(_delta: float) -> void:
	_socket.poll()


# Connects to the URL that npchost printed.
func open(url: String) -> void:
	if _socket.connect_to_url(url) != OK:
		_on_closed()


# Whether every request has been answered. Step only then, so that steps do not pile up.
func is_idle() -> bool:
	return _is_open and _unanswered == 0


# Queues an input for the next step.
func send(type: String, fields: Dictionary) -> void:
	_inputs.append({type: fields})


# Queues where a body really is. It stands on the ground there, on the floor nearest in height.
func place(body_name: String, at: Vector3) -> void:
	send("place", {"name": body_name, "at": [at.x, at.y, at.z]})


# Runs ticks with the queued inputs. With 0 ticks they stay queued.
func step(ticks := 1) -> void:
	var fields := {"ticks": ticks}
	if ticks > 0:
		fields["inputs"] = _inputs
		_inputs = []
	request("step", fields)


# Sends any request. Replies come in order, by the signal "replied".
func request(type: String, fields := {}) -> void:
	var message := fields.duplicate()
	message["type"] = type
	if _is_open and _socket.get_peer(1).put_packet(JSON.print(message).to_utf8()) == OK:
		_unanswered += 1
	else:
		emit_signal("problem", "the request %s was not sent" % type)


func _on_established(_subprotocol: String) -> void:
	_is_open = true
	request("hello", {"protocol": PROTOCOL})


func _on_closed(_was_clean := false) -> void:
	_is_open = false
	_unanswered = 0
	emit_signal("closed")


func _on_data() -> void:
	var reply: Dictionary = parse_json(_socket.get_peer(1).get_packet().get_string_from_utf8())
	_unanswered -= 1
	tick_rate = int(reply.get("tick_rate", tick_rate))
	if reply.has("poses"):
		_apply(reply)
	elif reply.type == "hello":
		emit_signal("opened")
	elif reply.type == "error" and not reply.has("problems"):
		emit_signal("problem", reply.message)
	for found in reply.get("problems", []) + reply.get("reloaded", {}).get("problems", []):
		emit_signal("problem", found.message)
	emit_signal("replied", reply)


func _apply(frame: Dictionary) -> void:
	tick = int(frame.tick)
	for id in bodies.keys() if frame.get("full", false) else frame.get("removed", []):
		emit_signal("removed", bodies[int(id)])
		bodies.erase(int(id))
	var fresh := []
	for description in frame.get("bodies", []):
		var id := int(description.id)
		if not bodies.has(id):
			bodies[id] = Body.new()
			fresh.append(bodies[id])
		_describe(bodies[id], description)
	for pose in frame.poses:
		var body: Body = bodies[int(pose[0])]
		body.position = Vector3(pose[1], pose[2], pose[3])
		body.facing = pose[4]
		body.velocity = Vector3(pose[5], pose[6], pose[7])
	for body in fresh:
		emit_signal("added", body)
	for event in frame.get("events", []):
		emit_signal("happened", event)


func _describe(body: Body, description: Dictionary) -> void:
	body.id = int(description.id)
	body.name = description.name
	body.state = description.get("state", "")
	body.prompt = description.get("prompt", "")
	body.crossing = description.get("crossing", "")
	body.is_player = description.get("player", false)
