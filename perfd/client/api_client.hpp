#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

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

 private:
  std::string request(const std::string& route, std::optional<std::string_view> body) const;

  std::string url_;
  std::string token_;
};

}  // namespace perfd
