perfd_library(lanternfall_scenes
  SOURCES benchmark.cpp camp_visit.cpp game.cpp level_select.cpp night.cpp play.cpp studio.cpp
          title.cpp
          data/backdrop_file.cpp data/place.cpp data/settings.cpp data/tuning_file.cpp
          draw/brush.cpp draw/effects.cpp draw/hud.cpp draw/looks.cpp draw/overlay.cpp
          draw/pause.cpp draw/scenery.cpp draw/stage.cpp draw/vista.cpp draw/worker_art.cpp
          draw/worker_painter.cpp draw/world_view.cpp
  PUBLIC lanternfall_engine lanternfall_world perfd::bench fmt::fmt)
