extends SceneTree
## Compiles a project's scripts with the analyser's warnings as errors, untyped code included.

const WARNINGS := "debug/gdscript/warnings/"
const AS_ERROR := 2
## `:=` is typed, and most of the engine's calls return something.
const ALLOWED: Array[String] = ["inferred_declaration", "return_value_discarded"]


func _initialize() -> void:
	for setting in ProjectSettings.get_property_list():
		var name: String = setting["name"]
		var is_warning: bool = name.begins_with(WARNINGS) and setting["type"] == TYPE_INT
		if is_warning and name.trim_prefix(WARNINGS) not in ALLOWED:
			ProjectSettings.set_setting(name, AS_ERROR)
	# Add-ons are left out by default.
	ProjectSettings.set_setting(WARNINGS + "directory_rules", {})
	ProjectSettings.settings_changed.emit()

	var failures := 0
	for folder: String in ["res://", "res://addons/perfd/"]:
		for file in DirAccess.get_files_at(folder):
			if file.ends_with(".gd"):
				var script: GDScript = load(folder + file)
				failures += int(script == null or script.get_instance_base_type().is_empty())
	quit(1 if failures > 0 else 0)
