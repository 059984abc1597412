#include "perfd/store/outbox.hpp"

#include "perfd/store/connection.hpp"

namespace perfd {

void read_row(Rows& rows, Letter& letter) {
  rows >> letter.id >> letter.webhook >> letter.event >> letter.attempts >> letter.age_s;
}

void post_letter(Connection& db, const std::string& webhook, const std::string& event) {
  db.execute("INSERT INTO outbox (webhook, event, created_at) VALUES (?, ?, unixepoch())", webhook,
             event);
}

std::vector<Letter> due_letters(const Connection& db) {
  return db.all<Letter>(R"sql(
    SELECT id, webhook, event, attempts, unixepoch() - created_at FROM outbox
    WHERE id IN (SELECT min(id) FROM outbox GROUP BY webhook) AND due_at <= unixepoch())sql");
}

void postpone_letter(Connection& db, Id id, int seconds) {
  db.execute("UPDATE outbox SET attempts = attempts + 1, due_at = unixepoch() + ? WHERE id = ?",
             seconds, id);
}

void remove_letter(Connection& db, Id id) {
  db.execute("DELETE FROM outbox WHERE id = ?", id);
}

std::size_t count_letters(const Connection& db) {
  return db.first<std::size_t>("SELECT count(*) FROM outbox").value();
}

}  // namespace perfd
