// A point as it is stored. The layout is part of the database's format.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "perfd/history/points.hpp"
#include "perfd/store/connection.hpp"

namespace perfd {

#pragma pack(push, 1)
struct PointRecord {
  std::int32_t case_id;
  double raw, steady;
  /// `anchor` is NaN if there was none.
  float error, anchor;

  static PointRecord of(Id case_id, const Point& point) {
    return {static_cast<std::int32_t>(case_id), point.raw, point.steady,
            static_cast<float>(point.error), static_cast<float>(point.anchor.value_or(NAN))};
  }
  Point point() const {
    return {raw, steady, error, std::isnan(anchor) ? std::nullopt : std::optional{double{anchor}}};
  }
};
#pragma pack(pop)
static_assert(sizeof(PointRecord) == 28 && std::endian::native == std::endian::little);

/// One metric of all of a run's cases. They never change, once the run is stored.
inline std::vector<PointRecord> point_records(const Connection& db, Id run,
                                              const std::string& metric) {
  static const std::string select = "SELECT records FROM points WHERE run_id = ? AND metric = ?";
  Rows rows = db.query(select, run, metric);
  Bytes bytes;
  if (rows.next()) rows >> bytes;
  std::vector<PointRecord> records(bytes.view.size() / sizeof(PointRecord));
  bytes.view.copy(reinterpret_cast<char*>(records.data()), records.size() * sizeof(PointRecord));
  return records;
}

}  // namespace perfd
