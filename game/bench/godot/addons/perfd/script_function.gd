extends RefCounted
## What the source says of a function that Godot's profiler has named.

static var _call := RegEx.create_from_string(r"(\w+)\s*\(")
static var _header := RegEx.create_from_string(r"^\s*(?:static\s+)?func\s+(\w+)")

## As the protocol describes a function.
var frame: Dictionary
## What its callers write.
var called_as: String
## Every name in its text that a bracket follows, as keys.
var callees: Dictionary[String, bool] = {}


## `body_line` is that of its first statement, or 0. `lines` may be empty.
func _init(name: String, path: String, body_line: int, lines: PackedStringArray) -> void:
	# A script that is built into a scene has the path SCENE::ID.
	frame = {"name": name, "file": ProjectSettings.globalize_path(path.get_slice("::", 0))}
	called_as = name.get_slice(".", name.count("."))
	if called_as in ["_init", "@implicit_new"]:
		called_as = "new"
	if body_line < 1 or body_line > lines.size():
		return

	var first := body_line - 1
	while first > 0 and not _opens_function(lines[first]):
		first -= 1
	var last := body_line - 1
	for index in range(body_line, lines.size()):
		if _is_code(lines[index]):
			if _indent(lines[index]) <= _indent(lines[first]):
				break
			last = index
	frame.merge({"line": first + 1, "first_line": first + 1, "last_line": last + 1})
	for found in _call.search_all("\n".join(lines.slice(body_line - 1, last + 1))):
		callees[found.get_string(1)] = true
	if name.ends_with("<anonymous lambda>(lambda)"):
		frame["name"] = "(lambda in %s)" % _named_function_around(lines, first)


func _opens_function(line: String) -> bool:
	if called_as.ends_with("(lambda)"):
		return "func(" in line or "func " in line
	# A property's setter has the name @NAME_setter.
	return _header.search(line) != null or called_as.begins_with("@") and "var " in line


static func _named_function_around(lines: PackedStringArray, index: int) -> String:
	for above in range(index, -1, -1):
		var header := _header.search(lines[above])
		if header != null:
			return header.get_string(1)
	return "the class"


static func _is_code(line: String) -> bool:
	return not line.strip_edges().is_empty() and not line.strip_edges().begins_with("#")


static func _indent(line: String) -> int:
	return line.length() - line.strip_edges(true, false).length()
