#include <cmath>
#include <span>

#include <fmt/format.h>

#include "perfctl/remote.hpp"
#include "perfd/formats/run_file.hpp"
#include "perfd/report/numbers.hpp"
#include "perfd/support/text.hpp"

namespace perfd::cli {
namespace {

struct LedgerOptions : RemoteOptions {
  std::string tag, branch, scene, size, entities;
  bool measure = false;
};

/// To the same place in every row, so that they can be added up.
std::string signed_ms(double ms) {
  return std::abs(ms) < 0.0005 ? "0.000" : fmt::format("{:+.3f}", ms);
}

/// The scopes go two to a line, beside the row and below it.
void add_ledger_row(Table& table, double ms, Table::Cell which, Table::Cell what,
                    const Json& scopes) {
  std::vector<std::string> lines{""};
  // Alone, the remainder only repeats the row.
  if (scopes.size() != 1 || scopes.front().at("scope") != "(other)") {
    for (std::size_t number = 0; number < scopes.size(); ++number) {
      if (number > 0 && number % 2 == 0) lines.emplace_back();
      lines.back() +=
          fmt::format("{}{} {}", number % 2 == 1 ? ", " : "", plain(scopes[number].at("scope")),
                      signed_ms(scopes[number].at("delta_ms")));
    }
  }
  table.add_row({{signed_ms(ms)}, std::move(which), std::move(what), {lines.front()}});
  for (const std::string& line : std::span{lines}.subspan(1)) table.add_row({{}, {}, {}, {line}});
}

void add_commits_row(Table& table, const Json& row) {
  // An older server names one commit in every row.
  const std::string kind = row.value("kind", "commit");
  Table::Cell which{short_hash(plain(row.at("hash")))};
  Table::Cell what{abridged(plain(row.at("subject")), 50)};
  if (kind != "commit") {
    which.text = fmt::format("{} to {}", short_hash(plain(row.at("first"))), which.text);
    what = {fmt::format("{} these {} commits", kind == "drift" ? "spread over" : "one of",
                        row.at("count").get<std::size_t>()),
            Tone::doubtful};
  }
  add_ledger_row(table, row.at("delta_ms"), std::move(which), std::move(what), row.at("scopes"));
}

/// Empty if the case counts from the tag.
std::string other_start_text(const Json& entry, const std::string& tag) {
  const int late = entry.value("commits_late", 0);
  if (late == 0) return "";
  return fmt::format(" at {}, {} {} {}, which has no result for it",
                     short_hash(plain(entry.at("counts_from"))), counted(std::abs(late), "commit"),
                     late > 0 ? "after" : "before", tag);
}

std::string case_ledger_text(const Json& entry, const std::string& tag, Painter paint) {
  Table table{{{"ms"}, {"commit", Table::left}, {"", Table::left}, {"scopes", Table::left}}};
  for (const Json& row : entry.at("commits")) add_commits_row(table, row);
  add_ledger_row(table, entry.at("unattributed_ms"), {}, {"unattributed", Tone::faint},
                 Json::array());
  add_ledger_row(table, entry.at("total_ms"), {}, {"in all", Tone::strong}, entry.at("scopes"));
  return fmt::format("\n{}, from {} ms{}\n{}",
                     paint(to_string(read_case_fields(entry)), Tone::strong),
                     format_number(entry.at("start_ms")),
                     paint(other_start_text(entry, tag), Tone::doubtful), table.render(paint));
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
    for (const Json& entry : ledger.at("cases"))
      text += case_ledger_text(entry, options.tag, paint);
    if (!ledger.at("comparison").is_null()) return text;
    if (ledger.at("first_result") != ledger.at("since")) {
      text += fmt::format("\n{} has no result, so the commits count from {}.\n", paint(options.tag),
                          short_hash(plain(ledger.at("first_result"))));
    }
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
