@tool
class_name NpcPath
extends NpcPart
## Points to walk. They are its children in order, such as [Marker3D]s. A [Path3D] gives each point of its curve.


func _kind() -> String:
	return "path"


func _fields() -> Dictionary:
	var points: Array[Vector3] = []
	for child: Node in get_children():
		if child is Path3D and child.curve:
			for i: int in child.curve.point_count:
				points.append(child.to_global(child.curve.get_point_position(i)))
		elif child is Node3D:
			points.append(child.global_position)
	return {"id": self, "points": points}
