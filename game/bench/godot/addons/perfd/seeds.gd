extends RefCounted
## Makes all of a game's random numbers follow from one seed.

const IS_SEEDED := &"perfd_is_seeded"


## Stands in for RandomNumberGenerator.new(), which takes its seed from the clock.
static func new_generator() -> RandomNumberGenerator:
	var generator := RandomNumberGenerator.new()
	_seed(generator)
	return generator


## Seeds the generators that were made before their scripts could be patched: in autoloads, static
## variables and resources. It looks in these objects, and in all that their variables lead to.
static func seed_generators_in(objects: Array[Object]) -> void:
	var seen: Dictionary[Object, bool] = {}
	for object in objects:
		if seen.has(object):
			continue
		seen[object] = true
		if object is RandomNumberGenerator and not object.has_meta(IS_SEEDED):
			_seed(object as RandomNumberGenerator)
		for value: Variant in _values_in(object):
			if typeof(value) == TYPE_OBJECT and is_instance_valid(value):
				objects.append(value)


static func _seed(generator: RandomNumberGenerator) -> void:
	generator.seed = randi()
	generator.set_meta(IS_SEEDED, true)


static func _values_in(object: Object) -> Array:
	var values: Array = []
	var properties: Array[Dictionary] = []
	var script: GDScript = object.get_script() if object.get_script() is GDScript else null
	if object is GDScript:
		values = (object as GDScript).get_script_constant_map().values()
		properties = object.get_property_list()
	elif script != null:
		values = [script]
		properties = script.get_script_property_list()
	for property in properties:
		var name: String = property["name"]
		# A getter may not be ready to run.
		if property["type"] in [TYPE_OBJECT, TYPE_NIL] and not object.has_method("@%s_getter" % name):
			values.append(object.get(name))
	return values
