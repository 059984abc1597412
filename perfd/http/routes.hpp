#pragma once

#include <vector>

#include "perfd/http/api.hpp"
#include "perfd/http/router.hpp"

namespace perfd::http {

/// Everything that perfd serves. `api` must outlive the routes.
std::vector<Route> make_routes(const Api& api);

}  // namespace perfd::http
