// A run without its frames. The fields are a public interface: add, but never rename or remove.
#pragma once

#include <string>
#include <string_view>

#include "perfd/formats/json.hpp"
#include "perfd/model/summary.hpp"

namespace perfd {

/// The run's header, with metrics in place of frames.
Json summary_json(const Run& run, const Summary& summary);

/// What stands in for a run file once its frames are gone. Takes the text of `summary_json`.
std::string thinned_run_file(std::string_view summary_text);

struct SummarizedRun {
  /// Has no cases if the file was thinned.
  Run run;
  Summary summary;
};

/// Reads a run file, thinned or whole. `origin` names it in errors.
SummarizedRun summarize_run_file(std::string_view text, std::string_view origin);

}  // namespace perfd
