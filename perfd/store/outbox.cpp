#include "perfd/store/outbox.hpp"

#include "perfd/store/connection.hpp"

namespace perfd {

void read_row(Rows& rows, Notification& notification) {
  rows >> notification.id >> notification.event >> notification.attempts >> notification.age_s >>
      notification.is_due;
}

void enqueue_notification(Connection& db, const std::string& webhook, const std::string& event) {
  db.execute("INSERT INTO outbox (webhook, event, created_at) VALUES (?, ?, unixepoch())", webhook,
             event);
}

std::optional<Notification> next_notification(const Connection& db, const std::string& webhook,
                                              Id after) {
  return db.first<Notification>(R"sql(
    SELECT id, event, attempts, unixepoch() - created_at, due_at <= unixepoch() FROM outbox
    WHERE webhook = ? AND id > ? ORDER BY id LIMIT 1)sql",
                                webhook, after);
}

std::vector<std::string> webhooks_in_outbox(const Connection& db) {
  return db.all<std::string>("SELECT DISTINCT webhook FROM outbox");
}

void postpone_notification(Connection& db, Id id, int seconds) {
  db.execute("UPDATE outbox SET attempts = attempts + 1, due_at = unixepoch() + ? WHERE id = ?",
             seconds, id);
}

void remove_notification(Connection& db, Id id) {
  db.execute("DELETE FROM outbox WHERE id = ?", id);
}

std::size_t count_notifications(const Connection& db) {
  return db.first<std::size_t>("SELECT count(*) FROM outbox").value();
}

}  // namespace perfd
