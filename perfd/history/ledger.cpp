#include "perfd/history/ledger.hpp"

#include <algorithm>
#include <cmath>

#include "perfd/history/measured_stretch.hpp"
#include "perfd/history/scope_shares.hpp"

namespace perfd {
namespace {

/// As a fraction of the frame. Over several commits, less than this may be the machine.
constexpr double least_spread_change = 0.002;

/// A comparison's times are those of its own day, so only its proportions carry over.
DraftEntry from_comparison(const Change& change, double before_ms) {
  const double scale = before_ms / *change.base;
  DraftEntry draft{.entry = {.delta_ms = scale * change.delta, .scopes = change.causes},
                   .before_ms = before_ms};
  for (Cause& cause : draft.entry.scopes) cause.delta_ms *= scale;
  if (const auto& bounds = change.delta_bounds)
    draft.doubt_ms = scale * (bounds->high - bounds->low) / 2;
  return draft;
}

bool gives_proportions(const Change* change) {
  return change != nullptr && change->base > 0 && change->head && *change->base + change->delta > 0;
}

/// Leaves in `whole` what `part` does not account for.
void take_out(DraftEntry& whole, const DraftEntry& part) {
  whole.entry.delta_ms -= part.entry.delta_ms;
  whole.doubt_ms = std::hypot(whole.doubt_ms, part.doubt_ms);
  for (const Cause& cause : part.entry.scopes) {
    const auto same = std::ranges::find(whole.entry.scopes, cause.scope, &Cause::scope);
    if (same != whole.entry.scopes.end()) same->delta_ms -= cause.delta_ms;
  }
}

void book(Ledger& ledger, DraftEntry draft) {
  LedgerEntry& entry = draft.entry;
  const bool is_spread = entry.suspects.size() > 1;
  const double least_ms =
      std::max(draft.doubt_ms, is_spread ? least_spread_change * draft.before_ms : 0);
  if (entry.suspects.empty() || std::abs(entry.delta_ms) <= least_ms) return;
  entry.gradual = entry.gradual && is_spread;
  entry.scopes = itemise(std::move(entry.scopes), entry.delta_ms);
  ledger.entries.push_back(std::move(entry));
}

/// Each culprit that a bisection has found in a gap gets what it was measured to cost. The other
/// suspects share the rest.
void book_with_culprits(Ledger& ledger, DraftEntry draft, std::span<const LedgerCommit> commits) {
  for (const std::size_t place : std::vector{draft.entry.suspects}) {
    if (draft.entry.suspects.size() == 1) break;
    if (!gives_proportions(commits[place].bisected)) continue;
    DraftEntry culprit = from_comparison(*commits[place].bisected, draft.before_ms);
    if (std::abs(culprit.entry.delta_ms) <= culprit.doubt_ms) continue;
    culprit.entry.suspects = {place};
    take_out(draft, culprit);
    // What is left is a difference of two measurements, which nothing has shown to be real.
    draft.doubt_ms *= 2;
    draft.before_ms += culprit.entry.delta_ms;
    std::erase(draft.entry.suspects, place);
    book(ledger, std::move(culprit));
  }
  book(ledger, std::move(draft));
}

/// A comparison names only the large scopes that moved its way. The history knows the rest, such as
/// the old name of a renamed one, and is believed if that leaves no more unexplained.
std::vector<Cause> scopes_of_both(const DraftEntry& direct, const DraftEntry& history) {
  std::vector<Cause> both = direct.entry.scopes;
  for (const Cause& cause : history.entry.scopes) {
    if (std::ranges::find(both, cause.scope, &Cause::scope) == both.end()) both.push_back(cause);
  }
  const auto rest_ms = [&](std::span<const Cause> causes) {
    return std::abs(unexplained_ms(causes, direct.entry.delta_ms));
  };
  const double slack_ms = std::max(direct.doubt_ms, least_spread_change * direct.before_ms);
  return rest_ms(both) <= rest_ms(direct.entry.scopes) + slack_ms ? both : direct.entry.scopes;
}

}  // namespace

Ledger make_ledger(std::span<const LedgerCommit> commits, const std::map<std::string, Line>& scopes,
                   const Change* direct) {
  const MeasuredStretch stretch{commits, scopes};
  DraftEntry total = stretch.overall();
  Ledger ledger{.direct = gives_proportions(direct)};
  if (ledger.direct) {
    const DraftEntry of_history = std::move(total);
    // From the tip's end, because the first commit may have no result.
    total = from_comparison(*direct, stretch.last_ms() / (1 + direct->delta / *direct->base));
    DraftEntry before_first_result = total;
    take_out(before_first_result, of_history);
    before_first_result.entry.suspects = edits_between(commits, 0, stretch.first_place());
    book_with_culprits(ledger, std::move(before_first_result), commits);
    total.entry.scopes = scopes_of_both(total, of_history);
  }
  for (DraftEntry& draft : stretch.drafts()) book_with_culprits(ledger, std::move(draft), commits);
  std::ranges::sort(ledger.entries, {},
                    [](const LedgerEntry& entry) { return entry.suspects.back(); });

  ledger.start_ms = total.before_ms;
  ledger.total_ms = ledger.unattributed_ms = total.entry.delta_ms;
  for (const LedgerEntry& entry : ledger.entries) ledger.unattributed_ms -= entry.delta_ms;
  ledger.scopes = itemise(std::move(total.entry.scopes), ledger.total_ms);
  return ledger;
}

}  // namespace perfd
