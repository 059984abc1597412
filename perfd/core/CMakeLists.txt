perfd_library(perfd_core
  SOURCES case.cpp causes.cpp compare.cpp config.cpp difference.cpp evidence.cpp judge.cpp
          metric.cpp rule.cpp sequential.cpp statistics.cpp summary.cpp text.cpp
  PUBLIC fmt::fmt
  PRIVATE Boost::headers)
