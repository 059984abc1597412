extends RefCounted
## Godot's X11 thread spins from the moment that a reply comes until the main thread has read it.
## When perfd confines the game to one core, that is a whole time slice for each reply, which can
## treble a frame. The thread does none of the game's work, so it is sent to the other cores.

## The numbers of select and pselect6, on x86-64 and on Arm.
const SELECT_CALLS: Array[String] = ["23", "270", "72"]
const MOST_LOOKS := 50
const LAST_CORE := 1023


## Call it before the game has started threads of its own.
static func move_off_our_core() -> void:
	if DisplayServer.get_name() != "X11":
		return
	var cores := _line_of("/proc/self/status", "Cpus_allowed_list:").get_slice("\t", 1)
	var thread := _find() if cores.is_valid_int() else ""
	if thread.is_empty():
		return
	var others := "%d-%d" % [cores.to_int() + 1, LAST_CORE]
	if cores != "0":
		others = "0-%d,%s" % [cores.to_int() - 1, others]
	OS.execute("taskset", ["--pid", "--cpu-list", others, thread], [], true)


## It has no name, but is the only one that sleeps in select.
static func _find() -> String:
	for look in MOST_LOOKS:
		for thread in DirAccess.get_directories_at("/proc/self/task"):
			if _line_of("/proc/self/task/%s/syscall" % thread, "").get_slice(" ", 0) in SELECT_CALLS:
				return thread
		OS.delay_msec(1)
	return ""


## These files give their size as 0, so they can only be read by lines.
static func _line_of(path: String, start: String) -> String:
	var file := FileAccess.open(path, FileAccess.READ)
	while file != null and not file.eof_reached():
		var line := file.get_line()
		if line.begins_with(start):
			return line
	return ""
