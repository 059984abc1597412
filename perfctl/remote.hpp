// What the commands that ask a server share.
#pragma once

#include <functional>
#include <string>

#include <nlohmann/json.hpp>

#include "perfctl/console.hpp"
#include "perfctl/options.hpp"
#include "perfd/client/api_client.hpp"

namespace perfd::cli {

/// Each command takes the few of these that it has a use for. An empty one is not given.
struct RemoteOptions {
  Format format = Format::text;
  std::string project, machine_class, state;
  std::size_t limit = 20;
  /// Of the run, job, alert or token.
  std::int64_t id = 0;

  Flag project_flag() { return {"--project", &project, "One of the server's projects"}; }
  Flag class_flag() {
    return {"--class", &machine_class, "Of machine; by default, the project's first"};
  }
  Flags list_flags() {
    return {format_flag(format), project_flag(), {"--limit", &limit, "How many of the newest"}};
  }
  Flags id_flags() { return {format_flag(format), required({"ID", &id})}; }
};

/// Throws unless PERFD_URL is set.
ApiClient require_server();

/// Prints the reply as it is, or else what `as_text` makes of it.
Exit print_reply(const Json& reply, Format format, const std::function<std::string()>& as_text);

/// Asks for `things` with the options' filters, and prints a row for each, after its id.
Exit print_list(const std::string& things, const RemoteOptions& options,
                const std::vector<std::string>& headings,
                const std::function<std::vector<Table::Cell>(const Json&)>& row_of);

/// Says on standard error where the dashboard shows this.
void print_address(const ApiClient& server, std::string_view page, std::int64_t id);

/// A string or a number, with nothing for null.
std::string plain(const Json& field);
/// Of a run, a job or an alert: `game`, or in a lab `game/handheld`.
std::string project_and_class(const Json& thing);
/// The one that prints the server's comparison of two commits, on the class of `thing`.
std::string diff_command(const Json& base, const Json& head, const Json& thing);
/// Seconds since 1970, as `2026-03-14 09:26` in UTC.
std::string plain_time(const Json& field);

/// Shows the job's log on standard error until it ends. Returns the job, or throws if it failed.
Json follow_job(const ApiClient& server, std::int64_t id);

}  // namespace perfd::cli
