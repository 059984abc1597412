#include "perfd/report/profile_text.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include <fmt/format.h>

#include "perfd/report/numbers.hpp"
#include "perfd/support/text.hpp"

namespace perfd {
namespace {

/// The JSON report has them all.
constexpr std::size_t most_function_lines = 5;

std::string joined(std::vector<std::string> parts, const char* separator) {
  std::erase(parts, "");
  return fmt::to_string(fmt::join(parts, separator));
}

std::string with_prefix(const char* prefix, const std::string& text) {
  return text.empty() ? "" : prefix + text;
}

std::string describe_via(const std::string& via) {
  constexpr std::string_view wait = "[wait: ";
  if (!via.starts_with(wait)) return with_prefix("in ", via);
  return fmt::format("waiting ({})", via.substr(wait.size(), via.size() - wait.size() - 1));
}

std::string describe_context(const FunctionChange& change) {
  constexpr const char* changed = "changed by this commit";
  std::vector<std::string> parts{describe_place(change), describe_via(change.via)};
  if (change.changed) {
    parts.emplace_back(changed);
  } else if (change.changed_caller.empty()) {
    parts.push_back(with_prefix("called from ", change.caller));
  } else {
    parts.push_back(fmt::format("called from {}{}, which is {}",
                                change.caller == change.changed_caller ? "" : "within ",
                                change.changed_caller, changed));
  }
  return joined(parts, ", ");
}

std::string describe_frames(const Profile& profile) {
  constexpr std::size_t most_listed_frames = 5;
  const std::vector<std::size_t>& hitches = profile.hitch_frames;
  const std::string rounds = counted(profile.rounds, "round");
  if (hitches.empty()) return fmt::format("{} in {}", counted(profile.frames, "frame"), rounds);
  if (hitches.size() > most_listed_frames)
    return fmt::format("the {} frames that hitch in {}", profile.frames, rounds);
  return fmt::format("the hitch at frame {} in {}", fmt::join(hitches, ", "), rounds);
}

std::string describe_explained(const Profile& profile) {
  if (!profile.explained || profile.functions.empty()) return "";
  // The verdict and the profile are two measurements, and either may be the larger.
  if (*profile.explained >= 0.95) return "accounts for all of the change";
  return fmt::format("accounts for about {:.0f}% of the change",
                     5 * std::round(20 * *profile.explained));
}

}  // namespace

std::string describe_growth(const FunctionChange& change) {
  const bool is_one = change.resource == Resource::allocations && std::abs(change.delta) == 1;
  return fmt::format("{} {}", change.base ? format_delta(change.delta) : format_number(change.head),
                     is_one ? "allocation" : spelling(change.resource));
}

std::string describe_place(const FunctionChange& change) {
  const std::string& file = change.function.file;
  return file.empty() || change.line == 0 ? file : fmt::format("{}:{}", file, change.line);
}

std::string where_to_look(const Change& change) {
  // A scope says more than the name of a library, or than a small part of the change.
  const bool prefers_scope =
      !change.causes.empty() &&
      (change.functions.empty() || change.functions.front().function.name.starts_with('[') ||
       change.functions.front().delta < std::abs(change.causes.front().delta_ms) / 5);
  if (prefers_scope) {
    const Cause& cause = change.causes.front();
    return fmt::format("{} ({} ms)", cause.scope, format_delta(cause.delta_ms));
  }
  if (change.functions.empty()) return "";
  const FunctionChange& first = change.functions.front();
  return joined(
      {fmt::format("{} ({})", first.function.name, describe_growth(first)), describe_place(first)},
      ", ");
}

std::vector<std::string> function_lines(const Profile& profile) {
  std::vector<std::array<std::string, 3>> rows;
  for (const FunctionChange& one : profile.functions | std::views::take(most_function_lines))
    rows.push_back({one.function.name, describe_growth(one), describe_context(one)});
  // Where nothing that grew was touched, what was touched is the next thing to read.
  const bool has_a_lead =
      std::ranges::any_of(profile.functions, [](const FunctionChange& one) { return one.changed; });
  for (const FunctionChange& one : profile.touched) {
    if (!has_a_lead && !rows.empty())
      rows.push_back({one.function.name, "", describe_place(one) + ", changed by this commit"});
  }

  std::size_t name_width = 0, amount_width = 0;
  for (const auto& [name, amount, context] : rows) {
    name_width = std::max(name_width, std::min<std::size_t>(name.size(), 50));
    amount_width = std::max(amount_width, amount.size());
  }
  std::vector<std::string> lines;
  lines.reserve(rows.size());
  for (const auto& [name, amount, context] : rows) {
    lines.push_back(fmt::format("{:{}} {:>{}}{}", name, name_width, amount, amount_width,
                                with_prefix("  ", context)));
  }
  return lines;
}

std::string profile_summary(const Profile& profile) {
  std::vector<std::string> parts{describe_explained(profile)};
  parts.insert(parts.end(), profile.notes.begin(), profile.notes.end());
  std::string said = joined(parts, "; ");
  if (profile.frames == 0) return said;
  const std::string sampled =
      fmt::format("sampled {}{}", describe_frames(profile), profile.paired ? "" : " of the head");
  return said.empty() ? sampled : fmt::format("{} ({})", said, sampled);
}

std::string profile_text(const Profile& profile, Painter paint) {
  const char* unit = spelling(profile.resource);
  const std::string title = fmt::format(
      "{} {}, in {} a frame", profile.paired ? "What differs in" : "The costliest functions of",
      to_string(profile.subject), unit);
  Table table{{{profile.paired ? "change" : "self"},
               {"interval"},
               {"base"},
               {"head"},
               {"function", Table::left},
               {"", Table::left}}};
  for (const FunctionChange& one : profile.functions) {
    std::vector<Table::Cell> row{{format_number(one.head)}, {}, {}, {}};
    if (const auto& bounds = one.delta_bounds) {
      row = {{format_delta(one.delta), one.delta > 0 ? Tone::bad : Tone::good},
             {fmt::format("{} to {}", format_delta(bounds->low), format_delta(bounds->high)),
              Tone::faint},
             {format_number(one.base.value_or(0))},
             {format_number(one.head)}};
    }
    row.insert(row.end(), {{one.function.name, Tone::strong}, {describe_context(one)}});
    table.add_row(std::move(row));
  }
  std::string text = paint(title, Tone::strong) + "\n\n";
  if (!table.empty()) text += table.render(paint) + '\n';
  for (const std::string& note : profile.notes) text += paint("note: " + note) + '\n';
  return text +
         paint(fmt::format("{}, for {}", describe_frames(profile), profile.metric.label()),
               Tone::faint) +
         '\n';
}

std::string folded_stacks(const Profile& profile, ProfileSide side) {
  const double scale = profile.resource == Resource::allocations ? 1e3
                       : profile.resource == Resource::time      ? 1e6
                                                                 : 1024e3;
  const auto total_of = [&](const CallNode& node) {
    return scale * (side == ProfileSide::base ? node.base : node.head);
  };
  std::string text;
  std::vector<std::string> names;
  for (auto node = profile.tree.begin(); node != profile.tree.end(); ++node) {
    names.resize(std::min(names.size(), node->depth));
    std::ranges::replace(names.emplace_back(printable(node->function.name)), ';', ':');
    std::ranges::replace(names.back(), '\n', ' ');
    double self = total_of(*node);
    for (auto below = node + 1; below != profile.tree.end() && below->depth > node->depth; ++below)
      self -= below->depth == node->depth + 1 ? total_of(*below) : 0;
    if (self >= 0.5) text += fmt::format("{} {:.0f}\n", fmt::join(names, ";"), self);
  }
  return text;
}

}  // namespace perfd
