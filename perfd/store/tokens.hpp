#pragma once

#include <array>
#include <string>
#include <vector>

#include "perfd/store/store.hpp"

namespace perfd {

/// From `read` on, each may do all that those before it may. `job` is a worker's, for its own job.
enum class Role { job, read, write, admin };
constexpr auto spellings_of(Role) {
  return std::array{"job", "read", "write", "admin"};
}

struct Token {
  Id id = 0;
  std::string name;
  Role role = Role::read;
  /// Of the secret, which is stored nowhere.
  std::string digest;
  Timestamp created_at = 0, revoked_at = 0;
  /// For the role of that name.
  Id job = 0;
};

Id add_token(Connection& db, const Token& token);
/// False if there is no such token.
bool revoke_token(Connection& db, Id id);
/// Oldest first, revoked ones included.
std::vector<Token> list_tokens(const Connection& db);

}  // namespace perfd
