#include "perfctl/bisect_report.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include <nlohmann/json.hpp>

#include "perfctl/console.hpp"
#include "perfd/formats/change_json.hpp"
#include "perfd/formats/profile_json.hpp"
#include "perfd/formats/run_file.hpp"
#include "perfd/report/findings.hpp"
#include "perfd/report/numbers.hpp"
#include "perfd/report/phrases.hpp"
#include "perfd/report/profile_text.hpp"
#include "perfd/support/text.hpp"

namespace perfd::cli {
namespace {

/// The others most likely say the same.
constexpr std::size_t most_rises_shown = 3;

const Change* part_of(const Change& rise, const Share& share) {
  const auto part = std::ranges::find(share.changes, rise.key(), &Change::key);
  return part != share.changes.end() ? &*part : nullptr;
}

/// The rise, with what the shares explain taken off its head. Ratios compound, and are the same
/// however fast the machine was in each comparison.
Change what_is_left(Change rise, std::span<const Share> shares) {
  for (const Share& share : shares) {
    const Change* part = part_of(rise, share);
    if (part == nullptr || !rise.base || !rise.head) continue;
    const std::optional<double> growth = part->relative(part->delta);
    const bool compounds = growth && *growth > -1 && *rise.base != 0;
    rise.delta = compounds ? (*rise.base + rise.delta) / (1 + *growth) - *rise.base
                           : rise.delta - part->delta;
  }
  return rise;
}

std::string amount_of(const Change& change) {
  if (!change.base || !change.head) return change.head ? "new" : "gone";
  const std::optional<double> fraction = change.relative(change.delta);
  // So that rounding does not leave a remainder of -0.00%.
  return fraction ? format_change(std::round(*fraction * 1e6) / 1e6 + 0.0)
                  : format_delta(change.delta);
}

/// The first frame from which its replay went another way, if it did.
std::optional<int> start_of_other_work(const Share& share) {
  std::optional<int> first;
  for (const Change& change : share.changes) {
    if (change.other_work && (!first || change.other_work->from_frame < *first))
      first = change.other_work->from_frame;
  }
  return first;
}

/// Whether it breaks a budget in frames that its parent played too.
bool is_slower(const Share& share) {
  return !share.failure.empty() || std::ranges::any_of(share.changes, [](const Change& change) {
    return change.verdict == Verdict::fail && !change.rests_on_other_work();
  });
}

std::string summary_of(const Share& share) {
  if (!share.failure.empty()) return first_line(share.failure, 300);
  return sentence(*std::ranges::max_element(share.changes, {}, [](const Change& change) {
    return std::tuple{change.verdict, !change.rests_on_other_work(), !change.functions.empty()};
  }));
}

std::string commit_line(const Repository& repository, const std::string& hash) {
  const Painter paint = painter();
  const Commit commit = repository.history(hash, 1).at(0);
  return fmt::format("  {} {} ({})\n", paint(hash, Tone::strong), paint(commit.subject),
                     paint(commit.author));
}

std::string lead_for(const Change& change) {
  if (change.rests_on_other_work())
    return fmt::format("different work from frame {}", change.other_work->from_frame);
  if (!change.functions.empty()) return where_to_look(change);
  return change.causes.empty() ? "" : describe_cause(change.causes.front());
}

std::string section_of(const Share& share, std::string_view heading, const Repository& repository) {
  const Painter paint = painter();
  std::string text = fmt::format(
      "{}{}:\n\n", heading,
      share.suspects.size() > 1 ? " is among these, which could not be told apart" : "");
  for (const std::string& hash : share.suspects) text += commit_line(repository, hash);
  text += '\n' + paint(summary_of(share)) + '\n';
  if (share.profile) text += '\n' + findings_text(profile_findings(*share.profile), paint);
  return text;
}

std::string table_of(const Change& rise, std::span<const Share> shares,
                     const Repository& repository) {
  Table table{{{"change"}, {"commit", Table::left}, {"", Table::left}, {"look at", Table::left}}};
  for (const Share& share : shares) {
    const Change* part = part_of(rise, share);
    if (part == nullptr) continue;
    const std::string& hash = share.suspects.front();
    const std::size_t others = share.suspects.size() - 1;
    table.add_row(
        {{amount_of(*part), part->verdict == Verdict::fail ? Tone::bad : Tone::plain},
         {short_hash(hash)},
         {abridged(repository.history(hash, 1).at(0).subject, 50) +
          (others > 0 ? fmt::format(", or the {} before it", counted(others, "commit")) : "")},
         {lead_for(*part)}});
  }
  if (rise.base && rise.head)
    table.add_row(
        {{amount_of(what_is_left(rise, shares))}, {}, {"left unexplained", Tone::faint}, {}});
  table.add_row({{amount_of(rise)}, {}, {"in all", Tone::strong}, {}});
  return fmt::format(
      "\n{}\n{}",
      painter()(fmt::format("{} in {}", rise.metric.label(), to_string(rise.subject)),
                Tone::strong),
      table.render(painter()));
}

}  // namespace

std::vector<std::string> BisectReport::suspects() const {
  auto first = std::ranges::find_if(shares, is_slower);
  if (first == shares.end()) first = std::ranges::find_if(shares, &Share::breaks_a_budget);
  if (first != shares.end()) return first->suspects;
  return tipping_point.empty() ? std::vector<std::string>{} : std::vector{tipping_point};
}

std::string BisectReport::json(const Repository& repository) const {
  const std::vector<std::string> first = suspects();
  Json json{{"culprit", first.size() == 1 ? Json(first[0]) : Json()},
            {"suspects", first},
            {"warnings", warnings}};
  json["shares"] = json["rises"] = Json::array();
  for (const Share& share : shares) {
    json["shares"].push_back(
        {{"commit", share.suspects.front()},
         {"subject", repository.history(share.suspects.front(), 1).at(0).subject},
         {"suspects", share.suspects},
         {"breaks_a_budget", share.breaks_a_budget()},
         {"timed_out", !share.failure.empty()},
         {"first_frame", start_of_other_work(share)},
         {"summary", summary_of(share)},
         {"changes", share.changes}});
    if (share.profile) json["shares"].back()["profile"] = *share.profile;
  }
  for (const Change& rise : rises) {
    const Change left = what_is_left(rise, shares);
    json["rises"].emplace_back(rise).update(
        {{"left", left.relative(left.delta)},
         {"left_delta", rise.base && rise.head ? Json(left.delta) : Json()}});
  }
  for (const auto& [commit, result, rounds, summary] : steps) {
    json["steps"].push_back(
        {{"commit", commit}, {"result", result}, {"rounds", rounds}, {"summary", summary}});
  }
  return to_page(json);
}

std::string BisectReport::text(const Repository& repository) const {
  const Painter paint = painter();
  if (suspects().empty())
    return paint("Cannot tell whether the bad commit breaks a budget.") + '\n' +
           warnings_text(warnings, paint);
  std::string text;
  if (!tipping_point.empty()) {
    text = "No commit breaks a budget on its own. Together, they first break one at:\n\n" +
           commit_line(repository, tipping_point);
  }
  for (const Share& share : shares | std::views::filter(is_slower)) {
    text += section_of(share,
                       text.empty() ? "The first commit that breaks a budget"
                                    : "\nAnother commit that breaks a budget",
                       repository);
  }
  for (const Share& share : shares) {
    if (!share.breaks_a_budget() || is_slower(share)) continue;
    text += section_of(
        share,
        fmt::format("{}A commit that breaks a budget by making the replay go another way",
                    text.empty() ? "" : "\n"),
        repository);
  }
  for (const Change& rise : rises | std::views::take(most_rises_shown))
    text += table_of(rise, shares, repository);
  if (rises.size() > most_rises_shown) {
    text += fmt::format("\n--format json has {}.\n",
                        counted(rises.size() - most_rises_shown, "more check"));
  }
  return text + (warnings.empty() ? "" : "\n") + warnings_text(warnings, paint);
}

}  // namespace perfd::cli
