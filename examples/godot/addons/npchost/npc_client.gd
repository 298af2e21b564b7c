@tool
class_name NpcClient
extends RefCounted
## One handle of the C library, which speaks the requests of docs/bridge.md. [NpcWorld] is built on it.

var _handle: int
# The library says why an open failed only until the next one.
var _refusal: Dictionary


## Takes the options of npchost_open. If they are wrong, each request is told why.
func _init(options: Dictionary = {}) -> void:
	_handle = NpcLibrary.open(JSON.stringify(options).to_utf8_buffer())
	if _handle == 0:
		_refusal = request({})


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		NpcLibrary.close(_handle)


## Returns the reply, whose "type" is "error" if the request was refused.
func request(message: Dictionary) -> Dictionary:
	if _refusal:
		return _refusal
	var reply := NpcLibrary.request(_handle, JSON.stringify(message, "", false, true).to_utf8_buffer())
	return JSON.parse_string(reply.get_string_from_utf8())


## Returns the poses after the latest request. Each is a 32-bit id and seven floats: x, y, z, facing and velocity.
func poses() -> PackedByteArray:
	return NpcLibrary.poses(_handle)


## Frees the world. That also happens when the last reference goes.
func close() -> void:
	NpcLibrary.close(_handle)
