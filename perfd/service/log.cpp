#include "perfd/service/log.hpp"

#include <atomic>
#include <cstdio>

#include <nlohmann/json.hpp>

#include "perfd/formats/json.hpp"
#include "perfd/support/clock.hpp"

namespace perfd {
namespace {

std::atomic<LogFormat> log_format = LogFormat::text;

/// Quoted as in JSON where it must be, so that no text can forge a line or a field.
std::string as_word(const std::string& value) {
  const std::string quoted = to_text(value);
  return quoted.size() == value.size() + 2 && value.find(' ') == std::string::npos ? value : quoted;
}

}  // namespace

void set_log_format(LogFormat format) {
  log_format = format;
}

void log_event(Severity severity, std::string_view event, LogFields fields) {
  const std::string time = utc_now();
  const char* level = severity == Severity::error ? "error" : "info";
  Json entry{{"time", time}, {"level", level}, {"event", event}};
  std::string text = fmt::format("{} {} {}", time, level, event);
  for (const auto& [name, value] : fields) {
    if (value.empty()) continue;
    entry[name] = value;
    text += fmt::format(" {}={}", name, as_word(value));
  }
  // A log that cannot be written must not stop the daemon, so there is no result to check.
  std::fputs(((log_format == LogFormat::json ? to_text(entry) : text) + '\n').c_str(), stderr);
}

}  // namespace perfd
