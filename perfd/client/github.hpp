// Tells GitHub a verdict: a commit status, and one comment on a pull request.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <stop_token>
#include <string>
#include <vector>

#include "perfd/client/transfer.hpp"
#include "perfd/formats/json.hpp"
#include "perfd/support/error.hpp"

namespace perfd {

/// GitHub has asked us to send nothing for a while.
struct RateLimited : Error {
  explicit RateLimited(std::chrono::seconds pause)
      : Error{"GitHub's rate limit asks for a wait of {} s", pause.count()}, wait{pause} {}

  std::chrono::seconds wait;
};

struct Announcement {
  /// Names the status, and tells our comment from that of another gate.
  std::string context;
  std::string commit;
  /// Whether the status is a failure.
  bool blocks = false;
  /// If it is, there is no comment, unless an earlier one is there to correct.
  bool all_is_well = false;
  std::string summary, markdown, link;
};

class GitHub {
 public:
  /// `repository_url` is such as `https://api.github.com/repos/OWNER/NAME`.
  GitHub(std::string repository_url, std::string token, std::stop_token stop = {})
      : url_{std::move(repository_url)}, token_{std::move(token)}, stop_{std::move(stop)} {}

  // Each may be repeated, and leaves the same result.
  void set_status(const Announcement& announcement) const;
  void comment(std::int64_t pull_request, const Announcement& announcement) const;

  /// The merged one that brought the commit in, or else the open ones that hold it.
  std::vector<std::int64_t> pull_requests_of(const std::string& commit) const;

 private:
  /// Stops once `visit` returns true.
  void for_each_item(const std::string& path, const std::function<bool(const Json&)>& visit) const;
  Reply call(const char* method, const std::string& path, const Json& body) const;

  std::string url_, token_;
  std::stop_token stop_;
};

}  // namespace perfd
