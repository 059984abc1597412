#pragma once

#include <array>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

namespace perfd {

enum class LogFormat { text, json };
constexpr auto spellings_of(LogFormat) {
  return std::array{"text", "json"};
}

enum class Severity { info, error };

using LogFields = std::initializer_list<std::pair<const char*, std::string>>;

void set_log_format(LogFormat format);

/// One line on standard error. `event` is a fixed name to search for, such as `job.done`. Empty
/// fields are left out.
void log_event(Severity severity, std::string_view event, LogFields fields = {});

}  // namespace perfd
