extends Node
## Plays the window's scene through NpcClient, with the options in its argument.


func run(arguments: PackedStringArray) -> void:
	var client := NpcClient.new(JSON.parse_string(Marshalls.base64_to_utf8(arguments[0])))
	client.request({"type": "start"})
	for tick: int in 600:
		client.request({"type": "step", "poses": false, "places": [3, 12.5, 0, minf(0.5 + tick / 16.0, 9.5)]})
	var tiny := [1e-300]
	print("flushes ", var_to_bytes(tiny[0] / 1e10) == var_to_bytes(0.0))
	print("hash ", client.request({"type": "hash"}).hash)
	print(client.request({}).code, " ", NpcClient.new({"worker": 1}).request({"type": "hello"}).message)
	client.close()
	print(client.request({"type": "hash"}).code, " ", client.poses().size())
	# A call by name takes another way through the extension.
	print(ClassDB.class_call_static("NpcLibrary", "request", 99, PackedByteArray()).get_string_from_utf8())
