#pragma once

#include "perfctl/options.hpp"

namespace perfd::cli {

struct ShowOptions {
  Format format = Format::text;
  bool scopes = false;
};
Flags flags_of(ShowOptions& options);

/// `argument` is a file, or an id on the server.
Exit show_run(const std::string& argument, const ShowOptions& options);

struct OutputOptions {
  std::string file, label;
  bool upload = false;
  ShowOptions show;
};
Flags flags_of(OutputOptions& options);

/// Labels, saves, prints and uploads the run that `make_run` gives. If that has nowhere to go, it
/// complains first, rather than after minutes of measuring.
Exit output_run(const OutputOptions& options, const std::function<Run()>& make_run);

}  // namespace perfd::cli
