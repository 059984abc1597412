#include "perfd/store/job_logs.hpp"

#include "perfd/store/blob.hpp"
#include "perfd/store/connection.hpp"

namespace perfd {

void set_job_log(Connection& db, Id job, const LogTail& log) {
  db.execute("REPLACE INTO job_logs VALUES (?, ?, ?)", job, log.skipped_bytes,
             Bytes{compress(log.text)});
}

LogTail job_log(const Connection& db, Id job) {
  LogTail log;
  Rows rows = db.query("SELECT skipped_bytes, content FROM job_logs WHERE job_id = ?", job);
  if (!rows.next()) return log;
  rows >> log.skipped_bytes >> log.text;
  log.text = decompress(log.text);
  return log;
}

void drop_logs_before(Connection& db, Id job) {
  db.execute(R"sql(
    DELETE FROM job_logs
    WHERE job_id < ? AND (SELECT state FROM jobs WHERE id = job_id) != 'failed')sql",
             job);
}

}  // namespace perfd
