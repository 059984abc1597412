#include "perfd/service/documents.hpp"

#include <nlohmann/json.hpp>

#include "perfd/formats/change_json.hpp"
#include "perfd/report/phrases.hpp"

namespace perfd {

Json number_or_null(std::int64_t number) {
  return number == 0 ? Json() : Json(number);
}

void to_json(Json& json, const Commit& commit) {
  json = {{"hash", commit.hash},
          {"author", commit.author},
          {"committed_at", commit.committed_at},
          {"subject", commit.subject}};
}

void to_json(Json& json, const RunListing& run) {
  json = {{"id", run.id},
          {"project", run.project},
          {"suite", run.suite},
          {"label", run.label},
          {"commit", text_or_null(run.commit)},
          {"dirty", run.dirty},
          {"machine", run.machine},
          {"class", text_or_null(run.machine_class)},
          {"measured_at", run.measured_at},
          {"uploaded", run.source == RunSource::uploaded},
          {"source", spelling(run.source)},
          {"anchor", text_or_null(run.anchor)},
          {"under_load", run.under_load},
          {"excluded", run.excluded},
          {"thinned", run.thinned},
          {"orphaned", run.orphaned}};
}

void to_json(Json& json, const Job& job) {
  json = {
      {"id", job.id},
      {"project", job.project},
      {"class", text_or_null(job.machine_class)},
      {"nomad_job", text_or_null(job.nomad_job)},
      {"kind", spelling(job.kind)},
      {"state", spelling(job.state)},
      {"branch", text_or_null(job.branch)},
      {"base", text_or_null(job.base)},
      {"head", job.head},
      {"priority", job.priority},
      {"time_limit_s", number_or_null(job.time_limit_s)},
      {"requested_by", text_or_null(job.requested_by)},
      {"created_at", job.created_at},
      {"started_at", number_or_null(job.started_at)},
      {"finished_at", number_or_null(job.finished_at)},
      {"error", text_or_null(job.error)},
      {"run", number_or_null(job.run)},
      {"comparison", number_or_null(job.comparison)},
      {"verdict", text_or_null(job.verdict)},
      {"alert", number_or_null(job.alert)},
      {"looks_for", job.kind == JobKind::investigate ? Json(spelling(job.inquiry.kind)) : Json()}};
}

void to_json(Json& json, const Alert& alert) {
  Json history = Json::array(), triaged_by, note;
  for (const AlertEvent& event : alert.history) {
    history.push_back({{"state", spelling(event.state)},
                       {"by", text_or_null(event.by)},
                       {"note", text_or_null(event.note)},
                       {"at", number_or_null(event.at)}});
    if (!event.by.empty()) triaged_by = event.by;
    if (!event.by.empty() && !event.note.empty()) note = event.note;
  }
  json = {{"id", alert.id},
          {"kind", spelling(alert.kind)},
          {"project", alert.project},
          {"branch", alert.branch},
          {"class", text_or_null(alert.machine_class)},
          {"state", spelling(alert.state)},
          {"culprit", alert.culprit},
          {"landed_in", alert.landed_in},
          {"good", alert.good},
          {"comparison", alert.comparison},
          {"summary", alert.summary},
          {"created_at", alert.created_at},
          {"updated_at", alert.updated_at},
          {"triaged_by", triaged_by},
          {"note", note},
          {"history", history},
          {"crept_to", text_or_null(alert.crept_to)},
          {"fixed_by", text_or_null(alert.fixed_by)},
          {"orphaned", alert.orphaned},
          {"changes", alert.changes},
          {"suspects", alert.suspects}};
}

void to_json(Json& json, const StoredComparison& comparison) {
  json = {{"id", comparison.id},
          {"project", comparison.project},
          {"class", text_or_null(comparison.machine_class)},
          {"suite", comparison.suite},
          {"base", comparison.base},
          {"head", comparison.head},
          {"base_run", comparison.base_run},
          {"head_run", comparison.head_run},
          {"verdict", spelling(comparison.verdict)},
          {"has_budgets", comparison.summary.find(no_budget_applies) == std::string::npos},
          {"summary", comparison.summary}};
}

void to_json(Json& json, const Token& token) {
  json = {{"id", token.id},
          {"name", token.name},
          {"role", spelling(token.role)},
          {"created_at", token.created_at},
          {"revoked_at", number_or_null(token.revoked_at)}};
}

}  // namespace perfd
