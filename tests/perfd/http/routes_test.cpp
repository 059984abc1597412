#include "perfd/http/routes.hpp"

#include <set>

#include <nlohmann/json.hpp>

#include "perfd/formats/json.hpp"
#include "perfd/http/json_writer.hpp"
#include "perfd/support/spelling.hpp"
#include "schemas/schemas.hpp"
#include "tests/support/checks.hpp"

namespace perfd::http {
namespace {

TEST(Routes, AreThoseOfTheOpenApiDocumentWithTheSameRoles) {
  const Json api = parse_json(schemas::openapi);
  std::set<std::string> described;
  for (const auto& [path, methods] : api["paths"].items()) {
    for (const auto& [method, operation] : methods.items()) {
      const Json security = operation.value("security", api["security"]);
      described.insert(
          fmt::format("{} /api/v1{} {}", method == "get" ? "GET" : "POST", path,
                      security.empty() ? "" : security[0]["token"][0].get<std::string>()));
    }
  }

  const ScratchFolder folder;
  Service service{{.data = folder.path()}};
  const ResponseCounts responses{};
  std::set<std::string> served;
  for (const Route& route : make_routes(service, responses)) {
    if (!route.pattern.starts_with("/api/")) continue;
    served.insert(fmt::format("{} {} {}", route.method, route.pattern,
                              route.role ? spelling(*route.role) : ""));
  }
  EXPECT_EQ(served, described);
}

TEST(JsonWriter, NumbersKeepSixDecimals) {
  JsonWriter out;
  const std::vector<double> values{0, 100, 7.51, 0.000123, 0.9999999, 19900.5, -2.5, 1e15, NAN};
  out.open({{"name", "<a>"}}).numbers("values", values);
  out.numbers("none", {});
  EXPECT_EQ(out.text, R"({"name":"<a>","values":[0,100,7.51,0.000123,1,19900.5,-2.5,)"
                      R"(1000000000000000,null],"none":[])");
}

TEST(Forges, ACommitsAddressFollowsFromTheRepositorysWithoutItsSecrets) {
  EXPECT_EQ(forge_commit_url("https://ci:secret@example.com:8443/team/game.git/"),
            "https://example.com:8443/team/game/commit/");
  EXPECT_EQ(forge_commit_url("git@example.com:team/game.git"),
            "https://example.com/team/game/commit/");
  EXPECT_EQ(forge_commit_url("ssh://git@example.com:2222/team/game"),
            "https://example.com/team/game/commit/");
  for (const char* local : {".", "/srv/a game", "/srv/a:b", "file:///srv/game"})
    EXPECT_EQ(forge_commit_url(local), "");
}

}  // namespace
}  // namespace perfd::http
