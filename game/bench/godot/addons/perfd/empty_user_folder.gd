extends RefCounted
## Points user:// at an empty folder for as long as this lives. Saved games and settings then
## neither change what is played, nor are written over.

## Without these, every launch would compile its shaders again.
const CACHES: Array[String] = ["shader_cache", "vulkan"]

var _usual_home := OS.get_data_dir()
var _home := DirAccess.create_temp("perfd-godot")


func _init() -> void:
	var usual := OS.get_user_data_dir()
	OS.set_environment("XDG_DATA_HOME", _home.get_current_dir())
	_home.make_dir_recursive(OS.get_user_data_dir())
	for cache in CACHES:
		_home.create_link(usual.path_join(cache), OS.get_user_data_dir().path_join(cache))


## Shaders that are compiled in the background are saved as the engine shuts down.
func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		OS.set_environment("XDG_DATA_HOME", _usual_home)
