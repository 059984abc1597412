#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "perfd/formats/json.hpp"

namespace perfd {

/// A perfd server, from outside.
class ApiClient {
 public:
  ApiClient(std::string url, std::string token);

  /// The server that PERFD_URL and PERFD_TOKEN name, if any.
  static std::optional<ApiClient> from_environment();

  const std::string& url() const { return url_; }
  bool has_token() const { return !token_.empty(); }

  /// Returns the run's id.
  std::int64_t upload_run(std::string_view run_file) const;
  std::string download_run(std::int64_t id) const;

  /// `route` follows /api/v1/. Parameters with no value are left out.
  Json get(const std::string& route, const std::map<std::string, std::string>& query = {}) const;
  Json post(const std::string& route, const Json& body) const;

 private:
  std::string request(const std::string& route, std::optional<std::string_view> body) const;
  Json parse_reply(const std::string& body) const;

  std::string url_;
  std::string token_;
};

}  // namespace perfd
