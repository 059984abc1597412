#include "perfd/service/access.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <openssl/rand.h>

#include "perfd/store/blob.hpp"

namespace perfd {

Access::Access(Store& store, const std::string& admin_token)
    : store_{store}, valid_{store.read(list_tokens)} {
  std::erase_if(valid_, [](const Token& token) { return token.revoked_at != 0; });
  if (!admin_token.empty()) valid_.push_back({0, "admin", Role::admin, sha256_hex(admin_token)});
}

std::optional<Token> Access::identify(std::string_view secret) const {
  // The time that comparing digests takes says nothing about a secret.
  const std::string digest = sha256_hex(secret);
  const std::scoped_lock lock{mutex_};
  const auto found = std::ranges::find(valid_, digest, &Token::digest);
  if (found == valid_.end()) return std::nullopt;
  return *found;
}

bool Access::has_tokens() const {
  const std::scoped_lock lock{mutex_};
  return !valid_.empty();
}

Access::NewToken Access::create(const std::string& name, Role role) {
  std::array<unsigned char, 32> bytes{};
  if (RAND_bytes(bytes.data(), bytes.size()) != 1) throw Error{"OpenSSL has no random numbers"};
  // The prefix lets a secret scanner know one.
  std::string secret = fmt::format("perfd_{:02x}", fmt::join(bytes, ""));
  Token token{.name = name, .role = role, .digest = sha256_hex(secret)};
  token.id = store_.write([&](Connection& db) { return add_token(db, token); });

  const std::scoped_lock lock{mutex_};
  valid_.push_back(token);
  return {token.id, std::move(secret)};
}

bool Access::revoke(Id id) {
  if (!store_.write([&](Connection& db) { return revoke_token(db, id); })) return false;
  const std::scoped_lock lock{mutex_};
  std::erase_if(valid_, [&](const Token& token) { return token.id == id; });
  return true;
}

}  // namespace perfd
