#include "perfctl/remote.hpp"

#include <thread>

#include <fmt/chrono.h>

#include "perfd/client/dashboard.hpp"
#include "perfd/support/retry.hpp"
#include "perfd/support/text.hpp"

namespace perfd::cli {
namespace {

constexpr std::chrono::milliseconds poll_interval{250};
/// Enough for the server to restart, which the job survives.
constexpr Seconds timeout{60};

Json get_with_retries(const ApiClient& server, const std::string& route) {
  return retry_for(timeout, poll_interval, [&] { return server.get(route); });
}

}  // namespace

ApiClient require_server() {
  if (std::optional<ApiClient> server = ApiClient::from_environment()) return *server;
  throw Error{"this command asks a server; set PERFD_URL, and PERFD_TOKEN if it needs one"};
}

Exit print_reply(const Json& reply, Format format, const std::function<std::string()>& as_text) {
  print_result(format == Format::json ? to_page(reply) : as_text());
  return Exit::pass;
}

Exit print_list(const std::string& things, const RemoteOptions& options,
                const std::vector<std::string>& headings,
                const std::function<std::vector<Table::Cell>(const Json&)>& row_of) {
  const Json reply = require_server().get(things, {{"project", options.project},
                                                   {"state", options.state},
                                                   {"limit", std::to_string(options.limit)}});
  return print_reply(reply, options.format, [&] {
    std::vector<Table::Column> columns{{things.substr(0, things.size() - 1)}};
    for (const std::string& heading : headings) columns.push_back({heading, Table::left});
    Table table{std::move(columns)};
    for (const Json& thing : reply.at(things)) {
      std::vector<Table::Cell> row = row_of(thing);
      row.insert(row.begin(), {plain(thing.at("id")), Tone::strong});
      table.add_row(std::move(row));
    }
    return table.empty() ? fmt::format("There are no {}.\n", things) : table.render(painter());
  });
}

void print_address(const ApiClient& server, std::string_view page, std::int64_t id) {
  print_note("On the dashboard: " + dashboard_address(server.url(), page, id));
}

std::string plain(const Json& field) {
  return field.is_null() ? "" : unquoted(field);
}

std::string project_and_class(const Json& thing) {
  const std::string machine_class = plain(thing.value("class", Json()));
  return plain(thing.at("project")) + (machine_class.empty() ? "" : '/' + machine_class);
}

std::string diff_command(const Json& base, const Json& head, const Json& thing) {
  const std::string machine_class = plain(thing.value("class", Json()));
  return fmt::format("perfctl diff {} {}{}", short_hash(plain(base)), short_hash(plain(head)),
                     machine_class.empty() ? "" : " --class " + machine_class);
}

std::string plain_time(const Json& field) {
  if (field.is_null()) return {};
  return fmt::format("{:%Y-%m-%d %H:%M}", fmt::gmtime(field.get<std::time_t>()));
}

Json follow_job(const ApiClient& server, std::int64_t id) {
  const std::string route = fmt::format("jobs/{}", id);
  if (server.get(route).at("state") == "queued")
    print_note(fmt::format("Job {} is waiting its turn", id));
  std::string unfinished_line;
  for (std::size_t offset = 0;; std::this_thread::sleep_for(poll_interval)) {
    const Json log = get_with_retries(server, fmt::format("{}/log?offset={}", route, offset));
    offset = log.at("next_offset");
    unfinished_line += plain(log.at("text"));
    if (const std::size_t end = unfinished_line.rfind('\n'); end != std::string::npos) {
      print_note(unfinished_line.substr(0, end));
      unfinished_line.erase(0, end + 1);
    }
    if (log.at("state") != "queued" && log.at("state") != "running") break;
  }
  Json job = get_with_retries(server, route);
  if (job.at("state") == "done") return job;
  if (job.at("state") == "failed") throw Error{"job {} failed: {}", id, plain(job.at("error"))};
  throw Error{"job {} was {}", id, plain(job.at("state"))};
}

}  // namespace perfd::cli
