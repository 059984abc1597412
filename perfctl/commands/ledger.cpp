#include <fmt/format.h>

#include "perfctl/remote.hpp"
#include "perfd/formats/run_file.hpp"
#include "perfd/report/numbers.hpp"
#include "perfd/support/collect.hpp"
#include "perfd/support/text.hpp"

namespace perfd::cli {
namespace {

struct LedgerOptions : RemoteOptions {
  std::string tag, branch, scene, size, entities;
  bool measure = false;
};

std::string scopes_text(const Json& scopes) {
  const auto parts = collect(scopes, [](const Json& scope) {
    return plain(scope.at("scope")) + ' ' + format_delta(scope.at("delta_ms"));
  });
  return fmt::to_string(fmt::join(parts, ", "));
}

std::string case_ledger_text(const Json& entry, Painter paint) {
  const auto row = [](const Json& delta_ms) {
    return Table::Cell{fmt::format("{:+.3f}", delta_ms.get<double>())};
  };
  Table table{{{"ms"}, {"commit", Table::left}, {"", Table::left}, {"scopes", Table::left}}};
  for (const Json& commit : entry.at("commits")) {
    table.add_row({row(commit.at("delta_ms")),
                   {short_hash(plain(commit.at("hash")))},
                   {abridged(plain(commit.at("subject")), 50)},
                   {scopes_text(commit.at("scopes"))}});
  }
  table.add_row({row(entry.at("unattributed_ms")), {}, {"unattributed", Tone::faint}, {}});
  table.add_row(
      {row(entry.at("total_ms")), {}, {"in all", Tone::strong}, {scopes_text(entry.at("scopes"))}});
  return fmt::format("\n{}, from {} ms\n{}",
                     paint(to_string(read_case_fields(entry)), Tone::strong),
                     format_number(entry.at("start_ms")), table.render(paint));
}

Exit print_ledger(const LedgerOptions& options) {
  const ApiClient server = require_server();
  const auto ask = [&] {
    return server.get("ledger", {{"project", options.project},
                                 {"branch", options.branch},
                                 {"class", options.machine_class},
                                 {"since", options.tag},
                                 {"scene", options.scene},
                                 {"size", options.size},
                                 {"entities", options.entities}});
  };
  Json ledger = ask();
  if (options.measure && ledger.at("comparison").is_null()) {
    Json ends{{"project", ledger.at("project")},
              {"base", ledger.at("since")},
              {"head", ledger.at("until")}};
    if (!options.machine_class.empty()) ends["class"] = options.machine_class;
    follow_job(server, server.post("jobs", ends).at("id"));
    ledger = ask();
  }
  return print_reply(ledger, options.format, [&] {
    const Painter paint = painter();
    std::string text = paint(fmt::format("What has spent the mean frame on {}, from {} to {}",
                                         plain(ledger.at("branch")), options.tag,
                                         short_hash(plain(ledger.at("until"))))) +
                       '\n';
    for (const Json& entry : ledger.at("cases")) text += case_ledger_text(entry, paint);
    if (ledger.at("first_result") != ledger.at("since")) {
      text += fmt::format("\n{} has no result, so the commits count from {}.\n", paint(options.tag),
                          short_hash(plain(ledger.at("first_result"))));
    }
    if (!ledger.at("comparison").is_null()) return text;
    return text +
           "\nThe totals are read off the history. --measure compares the two ends directly.\n";
  });
}

}  // namespace

Subcommand define_ledger() {
  static LedgerOptions options;
  return {"ledger",
          "Show what has spent the frame since a tag",
          {format_flag(options.format),
           required({"TAG", &options.tag, "Or any commit of the branch"}),
           {"--measure", &options.measure, "First have the tag and the tip compared directly"},
           options.project_flag(),
           options.class_flag(),
           {"--branch", &options.branch, "By default, the project's first"},
           {"--scene", &options.scene, "Only this scene"},
           {"--size", &options.size, "Only this size", "WxH"},
           {"--entities", &options.entities, "Only this rung", "N"}},
          [] { return print_ledger(options); },
          {"perfctl ledger v1.0 --measure"}};
}

}  // namespace perfd::cli
