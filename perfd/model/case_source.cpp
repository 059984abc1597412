#include "perfd/model/case_source.hpp"

#include "perfd/model/samples.hpp"

namespace perfd {
namespace {

class LoadedFrames final : public CaseFrames {
 public:
  explicit LoadedFrames(std::span<const Round> rounds) : rounds_{rounds} {}

  std::set<std::string> channels() const override { return names_in(&Round::channels); }
  std::set<std::string> scopes() const override { return names_in(&Round::scopes); }
  std::size_t frame_count(std::size_t round) const override { return rounds_[round].frame_count(); }

  Stream read(const Metric& metric, std::size_t first, std::size_t count) const override {
    Series frames = all_frames_of(rounds_.subspan(first, count), metric);
    return {.size = frames.size(),
            .read = [all = std::move(frames)](const BlockVisitor& visit) { visit(all); }};
  }

 private:
  std::set<std::string> names_in(NamedSeries Round::* member) const {
    std::set<std::string> names;
    for (const Round& round : rounds_) {
      for (const auto& [name, frames] : round.*member) names.insert(name);
    }
    return names;
  }

  std::span<const Round> rounds_;
};

}  // namespace

void LoadedCases::for_each_case(const Visitor& visit) const {
  for (const auto& [subject, record] : run_.cases)
    visit(subject, record, LoadedFrames{record.preferring(Pace::alone)});
}

bool needs_whole_rounds() {
  return std::ranges::any_of(kinds::all, [](const MetricKind* kind) {
    const auto* of_round = std::get_if<MetricKind::OfRound>(&kind->source);
    return of_round != nullptr && !of_round->needs_fresh_process;
  });
}

}  // namespace perfd
