#include "perfctl/remote.hpp"

namespace perfd::cli {

Exit list_tokens(const RemoteOptions& options) {
  return print_list("tokens", options,
                    {{"token"},
                     {"name", Table::left},
                     {"role", Table::left},
                     {"created, UTC", Table::left},
                     {"revoked", Table::left}},
                    [](const Json& token) -> std::vector<Table::Cell> {
                      return {{plain(token.at("id")), Tone::strong},
                              {plain(token.at("name"))},
                              {plain(token.at("role"))},
                              {plain_time(token.at("created_at"))},
                              {plain_time(token.at("revoked_at"))}};
                    });
}

Exit create_token(const RemoteOptions& options) {
  const Json token =
      require_server().post("tokens", {{"name", options.name}, {"role", options.role}});
  print_note(fmt::format("This is token {}. It cannot be shown again.", plain(token.at("id"))));
  return print_reply(token, options.format,
                     [&] { return painter()(plain(token.at("secret"))) + '\n'; });
}

Exit revoke_token(const RemoteOptions& options) {
  const Json reply =
      require_server().post(fmt::format("tokens/{}/revoke", options.id), Json::object());
  return print_reply(reply, options.format,
                     [&] { return fmt::format("Token {} is revoked.\n", options.id); });
}

}  // namespace perfd::cli
