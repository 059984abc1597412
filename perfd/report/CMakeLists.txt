perfd_library(perfd_report
  SOURCES csv.cpp findings.cpp json_report.cpp junit.cpp markdown.cpp numbers.cpp phrases.cpp
          run_text.cpp table.cpp trace.cpp verdict_text.cpp
  PUBLIC perfd_core perfd_formats)
