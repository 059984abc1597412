#include "perfd/store/tokens.hpp"

#include "perfd/store/connection.hpp"

namespace perfd {

void read_row(Rows& rows, Token& token) {
  rows >> token.id >> token.name >> token.role >> token.digest >> token.created_at >>
      token.revoked_at;
}

Id add_token(Connection& db, const Token& token) {
  return db.insert(
      "INSERT INTO tokens (name, role, digest, created_at) VALUES (?, ?, ?, unixepoch())",
      token.name, token.role, token.digest);
}

bool revoke_token(Connection& db, Id id) {
  return db.execute(
      "UPDATE tokens SET revoked_at = iif(revoked_at, revoked_at, unixepoch()) WHERE id = ?", id);
}

std::vector<Token> list_tokens(const Connection& db) {
  return db.all<Token>(
      "SELECT id, name, role, digest, created_at, revoked_at FROM tokens ORDER BY id");
}

}  // namespace perfd
