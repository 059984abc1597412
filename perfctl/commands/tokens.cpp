#include "perfctl/remote.hpp"

namespace perfd::cli {
namespace {

std::vector<Table::Cell> token_row(const Json& token) {
  return {{plain(token.at("name"))},
          {plain(token.at("role"))},
          {plain_time(token.at("created_at"))},
          {plain_time(token.at("revoked_at"))}};
}

Exit create_token(const RemoteOptions& options, const std::string& name, const std::string& role) {
  const Json token = require_server().post("tokens", {{"name", name}, {"role", role}});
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

}  // namespace

Subcommand define_tokens() {
  static RemoteOptions options;
  static std::string name, role;
  const Subcommand create{
      "create",
      "Print a new token",
      {format_flag(options.format), required({"NAME", &name, "Who or what it is for"}),
       required({"--role", &role, "read, write or admin"})},
      [] { return create_token(options, name, role); }};
  return {"tokens",
          "List, create or revoke tokens, as an admin",
          {format_flag(options.format)},
          [] {
            return print_list("tokens", options, {"name", "role", "created, UTC", "revoked"},
                              token_row);
          },
          {"perfctl tokens create CI --role write"},
          {create, {"revoke", "Make it useless at once", options.id_flags(), [] {
                      return revoke_token(options);
                    }}}};
}

}  // namespace perfd::cli
