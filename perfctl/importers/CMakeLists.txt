perfd_library(perfd_importers
  SOURCES capture.cpp frame_log.cpp json_capture.cpp json_stream.cpp mangohud.cpp presentmon.cpp
  PUBLIC perfd_formats
  PRIVATE Boost::headers)
