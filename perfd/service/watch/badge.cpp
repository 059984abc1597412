#include "perfd/service/watch/badge.hpp"

#include <utility>

#include <fmt/core.h>

#include "perfd/support/text.hpp"

namespace perfd {

std::string badge_of(const Standing& standing, bool has_budgets) {
  std::pair<std::string, const char*> look{"no results", "#566076"};
  if (standing.state == BranchState::within) look.first = "no budgets";
  if (standing.state == BranchState::within && has_budgets) look = {"in budget", "#12694a"};
  if (standing.state == BranchState::unconfirmed) look = {"in doubt", "#855400"};
  if (standing.state == BranchState::over) look = {"over budget", "#b3261e"};
  if (!standing.alerts.empty()) look.first = counted(standing.alerts.size(), "open alert");

  constexpr std::size_t label_width = 44;
  const std::size_t width = 7 * look.first.size() + 12;
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="20" role="img" aria-label="perfd: {1}">)"
      R"(<rect width="{0}" height="20" rx="4" fill="{2}"/><path d="M4 0h40v20H4a4 4 0 0 1-4-4V4a4 4 0 0 1 4-4" fill="#1d2433"/>)"
      R"(<g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11" text-anchor="middle">)"
      R"(<text x="22" y="14">perfd</text><text x="{3}" y="14">{1}</text></g></svg>)",
      label_width + width, look.first, look.second, label_width + width / 2);
}

}  // namespace perfd
