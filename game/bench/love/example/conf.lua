function love.conf(settings)
  settings.window.title = "Moths"
  -- CI machines have no sound card.
  settings.modules.audio = false
end
