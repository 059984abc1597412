#include "perfd/http/routes.hpp"

#include <set>

#include <nlohmann/json.hpp>

#include "perfd/core/spelling.hpp"
#include "perfd/formats/json.hpp"
#include "perfd/service/local_executor.hpp"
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
  LocalExecutor executor;
  Service service{{.data = folder.path()}, executor};
  const ResponseCounts responses{};
  std::set<std::string> served;
  for (const Route& route : make_routes(service, responses)) {
    if (!route.pattern.starts_with("/api/")) continue;
    served.insert(fmt::format("{} {} {}", route.method, route.pattern,
                              route.role ? spelling(*route.role) : ""));
  }
  EXPECT_EQ(served, described);
}

}  // namespace
}  // namespace perfd::http
