perfd_library(lanternfall_scenes
  SOURCES benchmark.cpp ground.cpp horde_view.cpp hud.cpp play.cpp settings.cpp
  PUBLIC lanternfall_engine lanternfall_world perfd::bench
  PRIVATE fmt::fmt tomlplusplus::tomlplusplus)
