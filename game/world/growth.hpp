#pragma once

#include <array>
#include <cstddef>
#include <random>
#include <span>
#include <string_view>

#include "game/world/tuning.hpp"

namespace world {

enum class Upgrade { reach, heat, haste, stride, heart, lure, rally };

/// As files name them, in the enum's order.
constexpr std::array<std::string_view, 7> upgrade_names{"reach", "heat", "haste", "stride",
                                                        "heart", "lure", "rally"};

/// The tuning's values, with the upgrades applied.
struct Powers {
  float speed;
  int max_health;
  Burst pulse, flare;
  float lure;
  /// How many times as often the companions strike.
  float rally;
};

/// Experience, levels and the upgrades that they buy.
class Growth {
 public:
  static constexpr int max_rank = 5;
  static constexpr std::size_t max_offers = 3;

  Growth(const GrowthTuning& tuning, std::uint32_t seed)
      : xp_per_level_{tuning.xp_per_level}, random_{seed} {}

  /// A level that this earns becomes offers, and more of them wait for `choose`.
  void gain(int xp);
  /// Takes the offer with that index.
  void choose(std::size_t offer);

  /// The night stands still while there are any.
  std::span<const Upgrade> offers() const { return {shuffled_.data(), offer_count_}; }
  int level() const { return level_; }
  int xp() const { return xp_; }
  int xp_needed() const { return level_ * xp_per_level_; }
  int rank(Upgrade upgrade) const { return ranks_[static_cast<std::size_t>(upgrade)]; }
  Powers powers(const Tuning& tuning) const;

 private:
  void deal_offers();

  int xp_per_level_;
  std::minstd_rand random_;
  int level_ = 1;
  int xp_ = 0;
  std::array<int, upgrade_names.size()> ranks_{};
  std::array<Upgrade, upgrade_names.size()> shuffled_{};
  std::size_t offer_count_ = 0;
};

}  // namespace world
