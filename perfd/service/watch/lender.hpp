#pragma once

#include <memory>
#include <span>
#include <string>

#include "perfd/git/repository.hpp"
#include "perfd/model/config.hpp"

namespace perfd {

/// The commit by whose harness a project measures those that have no perf.toml.
struct Lender {
  /// Empty if there is none.
  std::string commit;
  /// Of all in it that bears on a result, so not of the budgets. Empty if its perf.toml is invalid.
  std::string digest;
  SharedConfig config = std::make_shared<const Config>();
};

/// The first of the candidates that has a perf.toml.
Lender choose_lender(const Repository& clone, std::span<const std::string> candidates,
                     const std::string& suite);

}  // namespace perfd
