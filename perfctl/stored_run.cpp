#include "perfctl/stored_run.hpp"

#include <filesystem>

#include "perfd/client/api_client.hpp"
#include "perfd/formats/file.hpp"
#include "perfd/formats/run_file.hpp"
#include "perfd/git/repository.hpp"
#include "perfd/support/error.hpp"
#include "perfd/support/text.hpp"

namespace perfd::cli {
namespace {

/// git shortens a hash to no less, and one in thirty of those is all digits.
constexpr std::size_t shortest_usual_hash = 7;

bool names_a_file(const std::string& argument) {
  std::error_code unreadable;
  const std::filesystem::file_status status = std::filesystem::status(argument, unreadable);
  return argument.ends_with(".json") || (exists(status) && !is_directory(status));
}

}  // namespace

std::optional<Run> find_stored_run(const std::string& argument) {
  const bool is_id = parse_number<std::uint64_t>(argument).has_value();
  if (!is_id && !names_a_file(argument)) return std::nullopt;
  // A compiled `main` may lie beside the branch of that name.
  const bool surely_a_run =
      argument.ends_with(".json") ||
      (is_id && argument.size() < shortest_usual_hash && ApiClient::from_environment());
  if (!surely_a_run && Repository{"."}.find_commit(argument)) return std::nullopt;
  const auto [text, origin] = read_stored_run(argument);
  return parse_run(text, origin);
}

StoredRunFile read_stored_run(const std::string& argument) {
  const std::optional<std::int64_t> id = parse_number<std::int64_t>(argument);
  if (!id || names_a_file(argument)) return {read_file(argument, max_run_file_bytes), argument};
  const std::optional<ApiClient> server = ApiClient::from_environment();
  if (!server) throw Error{"there is no file \"{}\"; if it is a run's id, set PERFD_URL", argument};
  return {server->download_run(*id), fmt::format("run {} of {}", *id, server->url())};
}

}  // namespace perfd::cli
