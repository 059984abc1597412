#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "perfd/store/tokens.hpp"

namespace perfd {

/// The tokens. It keeps a copy in memory, so that the network thread can ask without SQLite.
class Access {
 public:
  /// `admin_token` may be empty.
  Access(Store& store, const std::string& admin_token);

  /// Nothing for an unknown or revoked secret.
  std::optional<Token> identify(std::string_view secret) const;
  bool has_tokens() const;

  struct NewToken {
    Id id;
    /// Can never be read again.
    std::string secret;
  };
  NewToken create(const std::string& name, Role role);
  /// False if there is no such token.
  bool revoke(Id id);

 private:
  Store& store_;
  mutable std::mutex mutex_;
  std::vector<Token> valid_;
};

}  // namespace perfd
