perfd_library(perfd_runner
  SOURCES bisect.cpp checkout.cpp command.cpp game.cpp investigation.cpp lockstep.cpp
          log_tail.cpp machine.cpp measure.cpp monitor.cpp process.cpp process_tree.cpp
          repository.cpp tcp_link.cpp warden.cpp workspace.cpp
  PUBLIC perfd_core
  PRIVATE perfd_formats Threads::Threads)
