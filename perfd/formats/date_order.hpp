#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>

namespace perfd {

/// Which way the dates in a table's column go.
class DateOrder {
 public:
  /// Passes over a cell that is no date.
  void take(const std::string& cell);
  void take_unix_time(double moment) { readings_.back().add(moment); }
  void forget_unix_times() { readings_.back() = {}; }

  bool has_dates() const { return likeliest().dates > 0; }
  // A rebase leaves a few out of order.
  bool rises() const { return likeliest().rises > 4 * likeliest().falls + 1; }
  bool falls() const { return likeliest().falls > 4 * likeliest().rises + 1; }

 private:
  /// The column, if it were in one format. Only its other cells can say what `03/04/2026` is.
  struct Reading {
    void add(double moment);

    std::optional<double> last;
    std::size_t dates = 0, rises = 0, falls = 0;
  };

  const Reading& likeliest() const;

  /// The last two are of mail, and of `git log`.
  static constexpr std::array formats{"%Y-%m-%d", "%Y/%m/%d",     "%m/%d/%Y",      "%d/%m/%Y",
                                      "%d.%m.%Y", "%a, %d %b %Y", "%a %b %d %T %Y"};
  /// One for each format, and one for Unix times.
  std::array<Reading, formats.size() + 1> readings_{};
};

}  // namespace perfd
