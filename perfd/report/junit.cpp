#include <fmt/core.h>

#include "perfd/report/phrases.hpp"
#include "perfd/report/render.hpp"
#include "perfd/support/text.hpp"

namespace perfd {
namespace {

std::string escaped(std::string_view text) {
  std::string result;
  for (const char letter : printable(text)) {
    const bool is_markup = std::string_view{"<>&\""}.find(letter) != std::string_view::npos;
    result += is_markup ? fmt::format("&#{};", static_cast<int>(letter)) : std::string{letter};
  }
  // XML has no way to write U+FFFE or U+FFFF.
  for (const char* forbidden : {"\xef\xbf\xbe", "\xef\xbf\xbf"}) {
    for (std::size_t at = 0; (at = result.find(forbidden, at)) != std::string::npos;)
      result[at + 2] = '\xbd';
  }
  return result;
}

}  // namespace

std::string verdict_junit(const Report& report) {
  std::string cases;
  int tests = 0;
  int failures = 0;
  int skipped = 0;
  for (const Change& change : report.comparison.changes) {
    if (!change.budget) continue;
    ++tests;
    cases += fmt::format(R"(    <testcase classname="{}" name="{} {}")",
                         escaped(to_string(change.subject)), escaped(change.metric.label()),
                         change.budget->describe_limit());
    if (change.verdict == Verdict::pass) {
      cases += "/>\n";
      continue;
    }
    const bool fails = change.verdict == Verdict::fail && report.accepted.empty();
    if (!change.functions.empty() && change.functions[0].function.is_in_repository()) {
      cases += fmt::format(R"( file="{}" line="{}")", escaped(change.functions[0].function.file),
                           change.functions[0].line);
    }
    ++(fails ? failures : skipped);
    const std::string why = report.accepted.empty() ? "" : " Accepted: " + report.accepted;
    cases += fmt::format(">\n      <{0} message=\"{1}\">{1}</{0}>\n    </testcase>\n",
                         fails ? "failure" : "skipped", escaped(sentence(change) + why));
  }
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="perfd {}" tests="{}" failures="{}" errors="0" skipped="{}">
{}    <system-out>{}</system-out>
  </testsuite>
</testsuites>
)",
                     escaped(report.head.project), tests, failures, skipped, cases,
                     escaped(verdict_text(report, false, {})));
}

}  // namespace perfd
