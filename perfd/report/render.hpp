// Every form in which a verdict or a run is shown. Each has a file beside this one.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "perfd/formats/json.hpp"
#include "perfd/model/samples.hpp"
#include "perfd/model/summary.hpp"
#include "perfd/report/report.hpp"
#include "perfd/report/table.hpp"

namespace perfd {

/// One sentence, and then what changed. `every_metric` also lists what did not.
std::string verdict_text(const Report& report, bool every_metric, Painter paint);
/// Its fields are a public interface: add to them, but never rename or remove one.
Json verdict_json(const Report& report);
/// A row for each change. The first also has the doubts.
std::string verdict_csv(const Comparison& comparison);
/// Short enough for a pull-request comment, however large the suite.
std::string verdict_markdown(const Report& report);
/// A test case for each budget on each case. An inconclusive or accepted one is skipped.
std::string verdict_junit(const Report& report);
/// Commands that have GitHub Actions mark the line that a failure names. Empty if it names none.
std::string verdict_annotations(const Report& report);

/// A table for each scene and window size; `with_scopes` adds each one's scopes beneath it.
std::string run_text(const Run& run, const Summary& summary, bool with_scopes, Painter paint);
/// A row for each case and a column for each metric. A rung's row repeats its ladder's metrics.
std::string run_csv(Summary summary);
/// One case's rounds, boiled down to what a page draws: each frame's median and extremes, their
/// distribution, the hitches, and each scope's own time.
Json trace_json(std::span<const Round> rounds);
/// That of some of a record's rounds, with their statistics and slow frames, and what else it has.
Json trace_json(const CaseRecord& record, const Samples& chosen);
/// One frame's channels and scopes, beside their usual values. Some round must have the frame.
Json frame_json(std::span<const Round> rounds, std::size_t frame);

/// A line for each doubt, and then for each warning that says something else.
std::string doubts_text(std::span<const Doubt> doubts, const std::vector<std::string>& warnings,
                        Painter paint);
Json hitches_json(const Hitches& hitches);
/// For Markdown, so that a scene's name cannot become markup, a link or a mention.
std::string as_plain_text(std::string_view text);

}  // namespace perfd
