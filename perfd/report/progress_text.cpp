#include "perfd/report/progress_text.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "perfd/report/numbers.hpp"
#include "perfd/support/text.hpp"

namespace perfd {
namespace {

std::string interval_of(const RunningEstimate& estimate) {
  return fmt::format("{} to {}", format_change(estimate.low), format_change(estimate.high));
}

}  // namespace

std::string progress_line(const Progress& progress) {
  std::string line = progress.stage;
  if (!progress.detail.empty()) line += ": " + progress.detail;
  if (progress.time_left) {
    line += fmt::format(", about {} {}", format_duration(*progress.time_left),
                        progress.may_take_longer ? "to a first verdict" : "left");
  }
  return Painter{}(line);
}

std::string progress_summary(const Progress& progress) {
  std::vector<RunningEstimate> open = progress.estimates;
  std::erase_if(open, [](const RunningEstimate& estimate) { return !estimate.is_open; });
  if (open.empty()) return progress_line(progress);
  const RunningEstimate& worst = *std::ranges::max_element(open, {}, &RunningEstimate::high);
  return progress_line(progress) +
         Painter{}(fmt::format("; {} open, the worst {} with {} {} ({})",
                               counted(open.size(), "case"), worst.subject, worst.metric,
                               format_change(worst.change), interval_of(worst)));
}

std::vector<std::string> estimate_lines(const Progress& progress, std::size_t most_lines) {
  std::vector<RunningEstimate> shown = progress.estimates;
  if (shown.size() > most_lines) {
    std::ranges::stable_partition(shown, &RunningEstimate::is_open);
    shown.resize(most_lines);
  }
  Table table{{{"case", Table::left},
               {"metric", Table::left},
               {"change"},
               {"95% interval"},
               {"rounds"},
               {""}}};
  for (const RunningEstimate& estimate : shown) {
    table.add_row({{estimate.subject},
                   {estimate.metric},
                   {format_change(estimate.change)},
                   {interval_of(estimate)},
                   {std::to_string(estimate.rounds)},
                   {estimate.is_open ? "" : "done"}});
  }
  return table.empty() ? std::vector<std::string>{} : split_records(table.render({}), '\n');
}

}  // namespace perfd
