class_name Perfd
extends RefCounted
## What a game may ask of perfd. It needs none of it to be measured.
##
## Any node of a scene may also have these:
## [codeblock]
## var perfd_entities := 500            # perfd sets it before _ready, to each rung of a ladder
##
## func perfd_state_hash() -> Variant:  # equal values show that two builds did the same work
##     return positions
## [/codeblock]

const Scopes := preload("scopes.gd")

## The suite's [code]params[/code]. Its numbers are floats.
static var params: Dictionary = {}
## Null except in a frame that is being measured.
static var scopes: Scopes


## Whether perfd or perfctl started this game.
static func attached() -> bool:
	return OS.get_environment("PERFD_BENCH") == "1" and not Engine.is_editor_hint()


## Times the code from here to [method pop], with no [code]await[/code] between. Scopes can nest.
## For a player, and on any thread but the main one, it does nothing.
static func push(name: String) -> void:
	if scopes != null and OS.get_thread_caller_id() == OS.get_main_thread_id():
		scopes.push(name)


## Ends the scope that [method push] began last.
static func pop() -> void:
	if scopes != null and OS.get_thread_caller_id() == OS.get_main_thread_id():
		scopes.pop()
