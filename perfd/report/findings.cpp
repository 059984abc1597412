#include "perfd/report/findings.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "perfd/report/numbers.hpp"
#include "perfd/report/phrases.hpp"
#include "perfd/report/profile_text.hpp"
#include "perfd/support/collect.hpp"
#include "perfd/support/text.hpp"

namespace perfd {
namespace {

using Phrases = std::vector<std::string>;

/// The JSON report has them all.
constexpr std::size_t most_listed = 4;

std::string listed(Phrases phrases) {
  if (phrases.size() > most_listed + 1) {
    const std::size_t more = phrases.size() - most_listed;
    phrases.resize(most_listed);
    phrases.push_back(fmt::format("and {} more", more));
  }
  return fmt::to_string(fmt::join(phrases, ", "));
}

std::string from_to(double before, double after) {
  const std::string from = format_number(before);
  const std::string to = format_number(after);
  return from == to ? from : from + " -> " + to;
}

std::string counters_beside(const Change& lead, const Comparison& comparison) {
  Phrases phrases;
  std::set<std::string> seen;
  for (const Change& change : comparison.changes) {
    if (change.subject == lead.subject && change.moved && change.metric.is_counter() &&
        seen.insert(change.metric.series).second) {
      phrases.push_back(change.metric.name() + ' ' + from_to(*change.base, *change.head));
    }
  }
  return listed(phrases);
}

std::string cost_of(const Change& lead, const Comparison& comparison) {
  const std::string channel = lead.metric.series == "update_ms" ? "update_ms" : "frame_ms";
  for (const auto& [scene, metric, base, head] : comparison.costs) {
    if (scene != lead.subject.scene || metric.series != channel) continue;
    Phrases terms{from_to(base.fixed_ms, head.fixed_ms) + " ms fixed"};
    if (base.per_entity_us) {
      terms.push_back(from_to(*base.per_entity_us, *head.per_entity_us) + " us per entity");
    }
    // An update has no pixels, so that term would only show noise.
    if (base.per_pixel_ns && channel == "frame_ms") {
      terms.push_back(from_to(*base.per_pixel_ns, *head.per_pixel_ns) + " ns per pixel");
    }
    return fmt::format("{} of {} is {}", metric.name(), scene, listed(terms));
  }
  return {};
}

std::string capacity_of(const Change& lead, const Comparison& comparison) {
  const auto found =
      std::ranges::find(comparison.capacities, lead.subject.ladder(), &Capacity::ladder);
  if (found == comparison.capacities.end() || !found->base || !found->head) return {};
  const bool beyond = std::max(*found->base, *found->head) > found->top_rung;
  return fmt::format("about {} entities of {}{}", from_to(*found->base, *found->head),
                     to_string(found->ladder),
                     beyond ? fmt::format(", extrapolated past {}", found->top_rung) : "");
}

std::string new_hitches(const HitchChange& hitches) {
  Phrases phrases;
  for (const Hitch& hitch : hitches.head.recurring) {
    const auto& old = hitches.base.recurring;
    const auto same = std::ranges::find(old, hitch.frame, &Hitch::frame);
    if (same != old.end() && hitch.frame_ms < 1.25 * same->frame_ms) continue;
    phrases.push_back(
        fmt::format("frame {} ({} ms{})", hitch.frame,
                    from_to(same != old.end() ? same->frame_ms : hitch.usual_ms, hitch.frame_ms),
                    hitch.scope.empty() ? "" : " in " + hitch.scope));
  }
  return phrases.empty() ? "" : "in every round, " + listed(phrases);
}

std::string stray_hitches(const HitchChange& hitches) {
  constexpr double least_notable = 0.01;
  const double before = hitches.base.stray_fraction;
  const double after = hitches.head.stray_fraction;
  if (std::max(before, after) < least_notable) return {};
  return fmt::format(
      "{:.1f}% of the base's frames hitch at random and {:.1f}% of the head's; what "
      "both share is the machine's",
      before * 100, after * 100);
}

void explain(const Change& lead, const Comparison& comparison, std::vector<Finding>& found) {
  found.push_back({"Scopes", listed(collect(lead.causes, describe_cause))});
  if (lead.recurring_tail) {
    found.push_back({"Recurring tail",
                     fmt::format("{} ms without what varies from round to round",
                                 from_to(lead.recurring_tail->base, lead.recurring_tail->head))});
  }
  found.push_back({"Counters", counters_beside(lead, comparison)});
  if (!lead.metric.is_frame_time() || lead.other_work) return;
  found.push_back({"Cost", cost_of(lead, comparison)});
  found.push_back({"At 60 fps", capacity_of(lead, comparison)});
  if (const auto hitches = comparison.hitches.find(lead.subject);
      hitches != comparison.hitches.end()) {
    found.push_back({"Hitches", new_hitches(hitches->second)});
    found.push_back({"Strays", stray_hitches(hitches->second)});
  }
}

std::vector<Finding> findings_of_profile(const Comparison& comparison) {
  if (!comparison.profile) return {};
  const Profile& profile = *comparison.profile;
  std::vector<Finding> found = profile_findings(profile);
  if (comparison.changes.front().key() != CheckKey{profile.subject, profile.metric}) {
    found.back().text.insert(
        0, fmt::format("of {} in {}: ", profile.metric.label(), to_string(profile.subject)));
  }
  return found;
}

std::string moot_checks(const Comparison& comparison) {
  const std::size_t count = std::ranges::count_if(
      comparison.changes, [&](const Change& change) { return is_moot(change, comparison); });
  if (count == 0) return {};
  return counted(count, "check") + " that used under half the budget so far";
}

void add_divergences(const Report& report, std::vector<Finding>& found) {
  Phrases states;
  Phrases pictures;
  Phrases partings;
  for (const Divergence& divergence : report.comparison.divergences) {
    const std::string subject = to_string(divergence.subject);
    // A wrapped game's hash is of its picture.
    const bool is_echo = report.head.wrapped && divergence.changed_pixels > 0;
    if (divergence.state_differs() && !is_echo) states.push_back(subject);
    if (divergence.first_frame)
      partings.push_back(fmt::format("from frame {} in {}", *divergence.first_frame, subject));
    if (divergence.lost_picture) pictures.push_back(subject + " (the head has none)");
    if (divergence.changed_pixels > 0) {
      pictures.push_back(fmt::format("{} ({}% of pixels)", subject,
                                     format_number(*divergence.changed_pixels * 100)));
    }
  }
  if (!states.empty()) found.push_back({"State", "the hash differs in " + listed(states)});
  if (!pictures.empty())
    found.push_back({"Picture", "the last frame differs in " + listed(pictures)});
  if (!partings.empty()) found.push_back({"Parting", "the builds differ " + listed(partings)});
  if (report.images.empty()) return;
  const auto worst =
      std::ranges::max_element(report.comparison.divergences, {}, &Divergence::changed_pixels);
  const std::string suffixes = "-{before,after,difference}.png";
  found.push_back({"Images", report.images.at(worst->subject) + suffixes, true});
  if (const auto stem = report.first_images.find(worst->subject); stem != report.first_images.end())
    found.push_back({"", stem->second + suffixes, true});
}

}  // namespace

std::string findings_text(const std::vector<Finding>& found, Painter paint) {
  std::size_t width = 0;
  for (const Finding& finding : found) width = std::max(width, finding.label.size());
  std::string text;
  for (const Finding& finding : found) {
    text +=
        fmt::format("  {}  {}\n", paint(fmt::format("{:{}}", finding.label, width), Tone::faint),
                    paint(finding.text));
  }
  return text;
}

std::vector<Finding> profile_findings(const Profile& profile) {
  std::vector<Finding> found;
  for (const std::string& line : function_lines(profile))
    found.push_back({found.empty() ? "Functions" : "", line});
  found.push_back({"Profile", profile_summary(profile)});
  return found;
}

std::vector<Finding> findings(const Report& report) {
  const Comparison& comparison = report.comparison;
  std::vector<Finding> found = findings_of_profile(comparison);
  if (const Change* lead = leading_change(comparison)) explain(*lead, comparison, found);
  add_divergences(report, found);
  found.push_back({"Flame graph", report.flame_graph, true});
  found.push_back({"Added", listed(comparison.added)});
  found.push_back({"Removed", listed(comparison.removed)});
  found.push_back({"Left open", moot_checks(comparison)});
  found.push_back({"Reproduce", report.reproduce, true});
  found.push_back({"To settle it", report.settle, true});
  if (report.settle_time)
    found.push_back({"That takes", "about " + format_duration(*report.settle_time)});
  found.push_back({"Advice", report.advice});
  found.push_back({"Accepted", report.accepted});
  std::erase_if(found, [](const Finding& finding) { return finding.text.empty(); });
  return found;
}

}  // namespace perfd
