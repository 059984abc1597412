#include "perfd/service/access.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <openssl/rand.h>

#include "perfd/store/blob.hpp"
#include "perfd/store/placements.hpp"

namespace perfd {
namespace {

std::string new_secret() {
  std::array<unsigned char, 32> bytes{};
  if (RAND_bytes(bytes.data(), bytes.size()) != 1) throw Error{"OpenSSL has no random numbers"};
  // The prefix lets a secret scanner know one.
  return fmt::format("perfd_{:02x}", fmt::join(bytes, ""));
}

Token job_token(Id job, std::string digest) {
  return {.name = fmt::format("job {}", job),
          .role = Role::job,
          .digest = std::move(digest),
          .job = job};
}

}  // namespace

Access::Access(Store& store, const std::string& admin_token) : store_{store} {
  for (Token& token : store.read(list_tokens))
    (token.revoked_at != 0 ? revoked_ : valid_).push_back(std::move(token));
  if (!admin_token.empty()) valid_.push_back({0, "admin", Role::admin, sha256_hex(admin_token)});
  for (const Placement& placement : store.read(list_placements))
    valid_.push_back(job_token(placement.job, placement.token_digest));
}

std::optional<Token> Access::identify(std::string_view secret) const {
  // The time that comparing digests takes says nothing about a secret.
  const std::string digest = sha256_hex(secret);
  const std::scoped_lock lock{mutex_};
  const auto found = std::ranges::find(valid_, digest, &Token::digest);
  if (found == valid_.end()) return std::nullopt;
  return *found;
}

std::string Access::refusal_of(std::string_view secret) const {
  const std::string digest = sha256_hex(secret);
  const std::scoped_lock lock{mutex_};
  const auto found = std::ranges::find(revoked_, digest, &Token::digest);
  return found != revoked_.end() ? fmt::format("the token \"{}\" has been revoked", found->name)
                                 : "perfd does not know this token";
}

bool Access::has_tokens() const {
  const std::scoped_lock lock{mutex_};
  return std::ranges::count(valid_, 0, &Token::job) > 0;
}

Access::NewToken Access::create(const std::string& name, Role role) {
  std::string secret = new_secret();
  Token token{.name = name, .role = role, .digest = sha256_hex(secret)};
  token.id = store_.write([&](Connection& db) { return add_token(db, token); });
  return admit(std::move(token), std::move(secret));
}

Access::NewToken Access::create_for_job(Id job) {
  const std::string secret = new_secret();
  return admit(job_token(job, sha256_hex(secret)), secret);
}

Access::NewToken Access::admit(Token token, std::string secret) {
  const std::scoped_lock lock{mutex_};
  const Token& kept = valid_.emplace_back(std::move(token));
  return {kept.id, std::move(secret), kept.digest};
}

void Access::revoke_for_job(Id job) {
  const std::scoped_lock lock{mutex_};
  std::erase_if(valid_, [&](const Token& token) { return token.job == job; });
}

bool Access::revoke(Id id) {
  if (!store_.write([&](Connection& db) { return revoke_token(db, id); })) return false;
  const std::scoped_lock lock{mutex_};
  if (const auto token = std::ranges::find(valid_, id, &Token::id); token != valid_.end()) {
    revoked_.push_back(std::move(*token));
    valid_.erase(token);
  }
  return true;
}

}  // namespace perfd
