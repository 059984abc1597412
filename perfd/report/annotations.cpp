#include <fmt/core.h>

#include "perfd/report/phrases.hpp"
#include "perfd/report/profile_text.hpp"
#include "perfd/report/render.hpp"

namespace perfd {
namespace {

/// So that no name can end the command, or add to it.
std::string percent_encoded(std::string_view text, std::string_view reserved) {
  std::string result;
  for (const char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    const bool is_plain =
        code >= ' ' && letter != '%' && reserved.find(letter) == std::string::npos;
    result += is_plain ? std::string{letter} : fmt::format("%{:02X}", code);
  }
  return result;
}

std::string annotation(const char* level, const FunctionChange& place, const std::string& title,
                       const std::string& message) {
  if (!place.function.is_in_repository() || place.line == 0) return "";
  return fmt::format("::{} file={},line={},title={}::{}\n", level,
                     percent_encoded(place.function.file, ":,"), place.line,
                     percent_encoded(title, ":,"), percent_encoded(message, ""));
}

}  // namespace

std::string verdict_annotations(const Report& report) {
  const Comparison& comparison = report.comparison;
  const auto failure = std::ranges::find_if(
      comparison.changes, [](const Change& change) { return !change.functions.empty(); });
  if (failure == comparison.changes.end()) return "";
  const FunctionChange& first = failure->functions.front();
  const std::string growth =
      fmt::format("{} {} a frame", first.function.name, describe_growth(first));
  std::string text = annotation(report.accepted.empty() ? "error" : "warning", first,
                                "perfd: " + growth, sentence(*failure));
  // A reviewer reads the diff, and the function that grew may not be in it.
  if (!first.changed && comparison.profile && !comparison.profile->touched.empty()) {
    text += annotation(
        "notice", comparison.profile->touched.front(), "perfd: this may be why",
        fmt::format("This was changed, and {} grew: {}.", describe_place(first), growth));
  }
  return text;
}

}  // namespace perfd
