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
  /// Why `identify` gives nothing for it, as a clause.
  std::string refusal_of(std::string_view secret) const;
  /// Other than workers'.
  bool has_tokens() const;

  struct NewToken {
    Id id;
    /// Can never be read again.
    std::string secret;
    std::string digest;
  };
  NewToken create(const std::string& name, Role role);
  /// False if there is no such token.
  bool revoke(Id id);

  /// For a job's worker. It works at once, and after a restart if a Placement has its digest.
  NewToken create_for_job(Id job);
  void revoke_for_job(Id job);

 private:
  NewToken admit(Token token, std::string secret);

  Store& store_;
  mutable std::mutex mutex_;
  std::vector<Token> valid_, revoked_;
};

}  // namespace perfd
