#pragma once

#include <vector>

#include "perfd/http/server.hpp"
#include "perfd/service/service.hpp"

namespace perfd::http {

/// Everything that perfd serves. Both arguments must outlive the routes.
std::vector<Route> make_routes(Service& service, const ResponseCounts& responses);

}  // namespace perfd::http
