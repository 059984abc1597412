extends RefCounted
## The project's scenes and scripts. It loads none, since every round starts the game anew.

## The protocol's limits.
const MOST_SCENES := 1000
const LONGEST_NAME := 200
const ENTITIES := &"perfd_entities"

## The main scene is first, and then the least deep.
var scenes: Array[String] = []
## By path. An exported game has no sources, so there each is empty.
var sources: Dictionary[String, String] = {}

var _ladder_scripts: Dictionary[String, bool] = {}
var _declaration := RegEx.create_from_string(r"(?m)^[^#\n]*\bvar\s+%s\b" % ENTITIES)


func _init() -> void:
	var main_scene: String = ProjectSettings.get_setting("application/run/main_scene")
	main_scene = ResourceUID.ensure_path(main_scene)
	if main_scene:
		scenes.append(main_scene)
	var folders: Array[String] = ["res://"]
	for folder in folders:
		for entry in ResourceLoader.list_directory(folder):
			var path := folder + entry
			if entry.ends_with("/"):
				var is_hidden := entry.begins_with(".") or FileAccess.file_exists(path + ".gdignore")
				if not is_hidden and path != "res://addons/perfd/":
					folders.append(path)
			elif entry.ends_with(".gd"):
				sources[path] = FileAccess.get_file_as_string(path)
			elif entry.get_extension() in ["tscn", "scn"] and path != main_scene:
				# Most of an add-on's are for the editor.
				if not path.begins_with("res://addons/"):
					scenes.append(path)


## As the greeting lists them.
func describe_scenes() -> Array[Dictionary]:
	var described: Array[Dictionary] = []
	for path in scenes:
		var name := path.trim_prefix("res://")
		if described.size() < MOST_SCENES and name.to_utf8_buffer().size() <= LONGEST_NAME:
			var is_ladder := _is_ladder(path)
			# Most of a project's scenes are only parts of others.
			var is_suggested := is_ladder or described.is_empty()
			described.append({"name": name, "ladder": is_ladder, "suggested": is_suggested})
	return described


func _is_ladder(scene: String) -> bool:
	for dependency in ResourceLoader.get_dependencies(scene):
		# It is a path, or UID::TYPE::PATH. The path is stale if the file has moved.
		var id := ResourceUID.text_to_id(dependency.get_slice("::", 0))
		var is_known := id != ResourceUID.INVALID_ID and ResourceUID.has_id(id)
		var path := ResourceUID.get_id_path(id) if is_known else dependency.split("::")[-1]
		if sources.has(path) and not _ladder_scripts.has(path):
			_ladder_scripts[path] = _takes_entities(path)
		if _ladder_scripts.get(path, false):
			return true
	return false


func _takes_entities(script_path: String) -> bool:
	if sources[script_path]:
		return _declaration.search(sources[script_path]) != null
	var script: GDScript = load(script_path)
	var is_it := func(property: Dictionary) -> bool: return property["name"] == ENTITIES
	return script != null and script.get_script_property_list().any(is_it)
