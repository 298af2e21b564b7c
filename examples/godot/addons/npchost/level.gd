extends RefCounted
## Reads a level from a scene's own nodes.

## A node in this group is no part of the level, and nor is anything under it.
const IGNORED := &"npchost_ignore"
const _CHOSEN := &"_npchost_level"


## Returns the triangles of the static colliders on some layers, or of the meshes, as a terrain's "vertices" and "indices".
static func triangles(root: Node, from_meshes: bool, layers: int) -> Dictionary:
	var settings := NavigationMesh.new()
	settings.geometry_parsed_geometry_type = (
		NavigationMesh.PARSED_GEOMETRY_MESH_INSTANCES if from_meshes else NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	)
	settings.geometry_collision_mask = layers
	settings.geometry_source_geometry_mode = NavigationMesh.SOURCE_GEOMETRY_GROUPS_EXPLICIT
	settings.geometry_source_group_name = _CHOSEN
	var nodes := _fixed_nodes(root)
	for node: Node in nodes:
		if from_meshes or node is not CSGShape3D:
			node.add_to_group(_CHOSEN)
	var source := NavigationMeshSourceGeometryData3D.new()
	# The triangles come relative to this node, and the window has no transform.
	NavigationServer3D.parse_source_geometry_data(settings, source, root.get_tree().root)
	for node: Node in nodes:
		if node.is_in_group(_CHOSEN):
			node.remove_from_group(_CHOSEN)
		elif node.is_root_shape() and node.use_collision and node.collision_layer & layers:
			# The parser would fetch a CSG shape's mesh back from the graphics card, and warn of it.
			source.add_faces(node.bake_collision_shape().get_faces(), node.global_transform)
	return {"vertices": source.get_vertices(), "indices": source.get_indices()}


## Returns the meshes of the navigation regions in the same form.
static func navmesh(root: Node) -> Dictionary:
	var vertices: PackedFloat32Array = []
	var indices: PackedInt32Array = []
	for node: Node in _fixed_nodes(root):
		var region := node as NavigationRegion3D
		if region == null or not region.enabled or region.navigation_mesh == null:
			continue
		@warning_ignore("integer_division")
		var first := vertices.size() / 3
		for corner: Vector3 in region.global_transform * region.navigation_mesh.get_vertices():
			vertices.append_array([corner.x, corner.y, corner.z])
		for i: int in region.navigation_mesh.get_polygon_count():
			var polygon := region.navigation_mesh.get_polygon(i)
			for j: int in range(2, polygon.size()):
				indices.append_array([first + polygon[0], first + polygon[j - 1], first + polygon[j]])
	return {"vertices": vertices, "indices": indices}


static func _fixed_nodes(node: Node) -> Array[Node]:
	var can_move := node is NpcBody or node is NpcDoor or node is AnimatableBody3D or node is PhysicsBody3D and node is not StaticBody3D
	if can_move or node.is_in_group(IGNORED):
		return []
	var nodes: Array[Node] = [node]
	for child: Node in node.get_children():
		nodes.append_array(_fixed_nodes(child))
	return nodes
