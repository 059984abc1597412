perfd_library(perfd_core
  SOURCES calibration.cpp case.cpp causes.cpp compare.cpp config.cpp config_edits.cpp cost.cpp
          difference.cpp evidence.cpp hitches.cpp judge.cpp metric.cpp picture.cpp rule.cpp
          sameness.cpp sequential.cpp statistics.cpp summary.cpp text.cpp
  PUBLIC fmt::fmt
  PRIVATE Boost::headers PkgConfig::stb)
