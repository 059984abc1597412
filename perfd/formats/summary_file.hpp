// A run without its frames. The fields are a public interface: add, but never rename or remove.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "perfd/formats/json.hpp"
#include "perfd/model/summary.hpp"

namespace perfd {

/// The run's header, with metrics in place of frames.
Json summary_json(const Run& run, const Summary& summary);
/// Summarises a run, and gives that text and a line break in pieces: with many scopes, the whole
/// would be larger than their frames. `on_reading` is as in `SummaryVisitors`.
void write_summary(const CaseSource& source, const std::function<void(const Reading&)>& on_reading,
                   const std::function<void(std::string_view)>& write);

/// What stands in for a run file once its frames are gone. Takes the text of `summary_json`.
std::string thinned_run_file(std::string_view summary_text);

struct SummarizedRun {
  /// Without its cases.
  Run run;
  Summary summary;
};

/// Reads a run file, thinned or whole. `origin` names it in errors.
SummarizedRun summarize_run_file(std::string_view text, std::string_view origin);

}  // namespace perfd
