#include "perfd/store/outbox.hpp"

#include "perfd/store/connection.hpp"

namespace perfd {

void read_row(Rows& rows, Notification& notification) {
  rows >> notification.id >> notification.webhook >> notification.event >> notification.attempts >>
      notification.age_s;
}

void enqueue_notification(Connection& db, const std::string& webhook, const std::string& event) {
  db.execute("INSERT INTO outbox (webhook, event, created_at) VALUES (?, ?, unixepoch())", webhook,
             event);
}

std::vector<Notification> due_notifications(const Connection& db) {
  return db.all<Notification>(R"sql(
    SELECT id, webhook, event, attempts, unixepoch() - created_at FROM outbox
    WHERE id IN (SELECT min(id) FROM outbox GROUP BY webhook) AND due_at <= unixepoch())sql");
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
