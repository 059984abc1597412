#include "perfctl/options.hpp"

#include "perfd/stats/error_rates.hpp"

namespace perfd::cli {

Flag format_flag(Format& format, Format last, const char* help) {
  Choice choice{{"text", "json", "csv", "markdown", "junit"},
                [&format](std::size_t index) { format = static_cast<Format>(index); }};
  choice.words.resize(static_cast<std::size_t>(last) + 1);
  return {"--format", choice, help};
}

Flag inconclusive_flag(Exit& status, const char* help) {
  const auto choose = [&status](std::size_t index) {
    status = index == 0 ? Exit::pass : Exit::budget_broken;
  };
  return {"--inconclusive", Choice{{"warn", "fail"}, choose}, help};
}

Flag rounds_flag(const char* name, std::size_t& rounds, const char* help, int least) {
  return {name, &rounds, help, "N", {{least, most_rounds}}};
}

Flag whole_rounds_flag(StoppingRule& rule) {
  return {"--whole-rounds", &rule.whole_rounds,
          "Run one build at a time, for a game too large to run twice; noisier"};
}

Flags flags_of(StoppingRule& rule) {
  return {whole_rounds_flag(rule),
          rounds_flag("--max-rounds", rule.max_rounds, "Give up on a case after this many"),
          {"--time-limit",
           &rule.time_limit,
           "Start no round after measuring for this long",
           "SECONDS",
           {{0, 1'000'000}}}};
}

Flags flags_of(Selection& selection) {
  return {
      {"--suite", &selection.suite, "A suite of perf.toml"},
      {"--scene", &selection.scenes, "In place of the suite's scenes; may repeat", "NAME"},
      {"--size", &selection.sizes, "In place of its sizes", "WxH,..."},
      {"--entities", &selection.entities, "In place of its rungs", "N,...", {{0, 1'000'000'000}}}};
}

Flags report_flags(CompareOptions& options) {
  return {{"--accept", &options.accept, "Let a known cost through, with this on record", "REASON"},
          inconclusive_flag(options.on_inconclusive,
                            "Exit with 0 or 1, not 3, when the verdict is inconclusive"),
          format_flag(options.format, Format::junit, "How to print the verdict"),
          {"--all", &options.every_metric, "Also list the metrics that did not move"},
          {"--save", &options.save, "Keep both runs, every report and the images here", "DIR"}};
}

Flag no_profile_flag(CompareOptions& options) {
  return {"--no-profile", &options.no_profile, "Do not look for the function behind a failure"};
}

Flags side_flags(CompareOptions& options, const Flag& base, const Flag& head) {
  Flag base_dir{"--base-dir", &options.base.directory, "A base that was built elsewhere", "DIR"};
  Flag head_dir{"--head-dir", &options.head.directory, "A head that was built elsewhere", "DIR"};
  base_dir.excludes = base.name;
  head_dir.excludes = head.name;
  return {base, head, base_dir, head_dir};
}

Flags flags_of(CompareOptions& options, const Flag& base, const Flag& head) {
  return side_flags(options, base, head) + flags_of(options.selection) + flags_of(options.rule) +
         Flags{no_profile_flag(options)} + report_flags(options);
}

}  // namespace perfd::cli
