function love.conf(settings)
  settings.window.title = "Shoal"
  settings.modules.audio = false
end
