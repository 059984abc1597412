extends RefCounted
## Waits until the GPU has drawn the frame. Scripts have no call for that, but reading a texture
## waits for all that was queued before it was drawn. This one is tiny, and is drawn last.

var _viewport := RenderingServer.viewport_create()


func _init(window: Window) -> void:
	RenderingServer.viewport_set_size(_viewport, 2, 2)
	RenderingServer.viewport_set_disable_3d(_viewport, true)
	RenderingServer.viewport_set_update_mode(_viewport, RenderingServer.VIEWPORT_UPDATE_ALWAYS)
	RenderingServer.viewport_set_active(_viewport, true)
	# A viewport is drawn after its children.
	RenderingServer.viewport_set_parent_viewport(window.get_viewport_rid(), _viewport)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		RenderingServer.free_rid(_viewport)


func wait() -> void:
	RenderingServer.texture_2d_get(RenderingServer.viewport_get_texture(_viewport))
