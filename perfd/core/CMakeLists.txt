perfd_library(perfd_core
  SOURCES calibration.cpp capacity.cpp case.cpp causes.cpp changepoints.cpp compare.cpp config.cpp
          config_edits.cpp cost.cpp difference.cpp evidence.cpp headroom.cpp hitches.cpp judge.cpp
          ledger.cpp metric.cpp picture.cpp points.cpp rule.cpp sameness.cpp selection.cpp
          sequential.cpp shards.cpp statistics.cpp summary.cpp suspects.cpp text.cpp
  PUBLIC fmt::fmt
  PRIVATE Boost::headers PkgConfig::stb)
