#include "perfctl/pipeline.hpp"

#include <nlohmann/json.hpp>

#include "perfctl/github_event.hpp"
#include "perfd/formats/environment.hpp"
#include "perfd/support/text.hpp"

namespace perfd::cli {
namespace {

using Trigger = Pipeline::Trigger;

/// Both forges write zeros for no commit.
std::string unless_zeros(const std::string& hash) {
  return hash.find_first_not_of('0') == std::string::npos ? "" : hash;
}

Pipeline github_pipeline(const std::string& event) {
  const Json payload = github_event();
  const auto text = [&](const char* path) {
    const Json::json_pointer place{path};
    return payload.contains(place) && payload[place].is_string() ? unquoted(payload[place]) : "";
  };
  Pipeline pipeline{.event = event, .default_branch = text("/repository/default_branch")};
  if (payload.contains("pull_request") || !environment_variable("GITHUB_BASE_REF").empty()) {
    pipeline.trigger = Trigger::pull_request;
    pipeline.base = text("/pull_request/base/sha");
    pipeline.proposed = text("/pull_request/head/sha");
    pipeline.target_branch =
        environment_variable("GITHUB_BASE_REF", text("/pull_request/base/ref").c_str());
  } else if (event == "merge_group" && payload.contains(event)) {
    pipeline.trigger = Trigger::trial_merge;
    pipeline.base = text("/merge_group/base_sha");
  } else if (event == "push" && payload.contains("before")) {
    pipeline.trigger = Trigger::push;
    pipeline.base = unless_zeros(text("/before"));
  } else if (event == "schedule" || event == "workflow_dispatch" ||
             event == "repository_dispatch") {
    pipeline.trigger = Trigger::no_change;
  }
  return pipeline;
}

Pipeline gitlab_pipeline(const std::string& event) {
  Pipeline pipeline{.event = event, .default_branch = environment_variable("CI_DEFAULT_BRANCH")};
  // In a merge train this is the car ahead. It is empty where the source branch runs as it is.
  const std::string merged_on = environment_variable("CI_MERGE_REQUEST_TARGET_BRANCH_SHA");
  const std::string target = environment_variable("CI_MERGE_REQUEST_TARGET_BRANCH_NAME");
  if (!merged_on.empty()) {
    pipeline.trigger = Trigger::trial_merge;
    pipeline.base = merged_on;
  } else if (event == "merge_request_event" || !target.empty()) {
    pipeline.trigger = Trigger::pull_request;
    pipeline.base = environment_variable("CI_MERGE_REQUEST_DIFF_BASE_SHA");
    pipeline.target_branch = target;
  } else {
    pipeline.base = unless_zeros(environment_variable("CI_COMMIT_BEFORE_SHA"));
    if (event == "push" || !pipeline.base.empty()) {
      pipeline.trigger = Trigger::push;
    } else if (event == "schedule" || event == "web") {
      pipeline.trigger = Trigger::no_change;
    }
  }
  return pipeline;
}

/// Jenkins, Buildkite and Azure name a pull request's target.
Pipeline other_pipeline() {
  for (const char* variable :
       {"CHANGE_TARGET", "BUILDKITE_PULL_REQUEST_BASE_BRANCH", "SYSTEM_PULLREQUEST_TARGETBRANCH"}) {
    constexpr std::string_view heads = "refs/heads/";
    const std::string target = environment_variable(variable);
    if (target.empty()) continue;
    return {.trigger = Trigger::pull_request,
            .event = "job",
            .target_branch = target.substr(target.starts_with(heads) ? heads.size() : 0)};
  }
  return {.event = "job"};
}

bool holds(const Repository& repository, const std::string& head, const std::string& commit) {
  return !commit.empty() && repository.merge_base(commit, head) == commit;
}

std::string base_of_pull_request(const Pipeline& pipeline, const Repository& repository,
                                 const std::string& head) {
  // The event's own idea of the base may be hours older than the trial merge.
  if (repository.find_commit(head + "^2") == pipeline.proposed)
    return repository.resolve(head + "^");
  // Either may be missing or stale, as a fork's copy of the target is. Or the target may have taken
  // the change in since.
  std::vector<std::string> forks;
  const auto try_target = [&](const std::string& target) {
    if (const auto fork = repository.merge_base(target, head)) forks.push_back(*fork);
  };
  try_target("origin/" + pipeline.target_branch);
  try_target(pipeline.base);
  // A last resort, since a reused clone's own branch may hold a part of the change.
  if (forks.empty()) try_target("refs/heads/" + pipeline.target_branch);
  if (forks.empty()) {
    throw Error{"the clone does not reach the target, origin/{}; fetch that, or name a base{}",
                pipeline.target_branch, repository.shallow_clone_advice()};
  }
  std::erase(forks, head);
  if (!forks.empty())
    return holds(repository, forks.back(), forks.front()) ? forks.back() : forks.front();
  throw Error{"the commit that is checked out has no change that its target, {}, lacks{}",
              pipeline.target_branch, repository.shallow_clone_advice()};
}

/// For a head on the default branch, whose merge base with that is itself.
std::string base_on_default_branch(const Pipeline& pipeline, const Repository& repository,
                                   const std::string& head) {
  const auto refusal = [&](std::string_view why) {
    const std::string advice = repository.shallow_clone_advice();
    return Error{"there is nothing to compare {} with: {}{}", short_hash(head), why,
                 advice.empty() ? "; name a base" : advice};
  };
  if (pipeline.trigger == Trigger::no_change) {
    if (const auto parent = repository.find_commit(head + "^")) return *parent;
    throw refusal("it has no parent");
  }
  if (pipeline.trigger == Trigger::other) {
    throw refusal(
        fmt::format("it is on the default branch, and this {} names no change", pipeline.event));
  }
  if (pipeline.base.empty())
    throw refusal("this is a first push, and the default branch has all of its commits");
  if (const auto before = repository.find_commit(pipeline.base); before && before != head)
    return *before;
  throw refusal(
      fmt::format("the commit before this push, {}, is not here", short_hash(pipeline.base)));
}

std::string base_of(const Pipeline& pipeline, const Repository& repository,
                    const std::string& head) {
  const auto& [trigger, event, base, proposed, target_branch, default_branch] = pipeline;
  if (trigger == Trigger::pull_request) return base_of_pull_request(pipeline, repository, head);
  const bool is_built_on_base = base != head && holds(repository, head, base);
  if (trigger == Trigger::trial_merge) {
    if (is_built_on_base) return base;
    throw Error{"the commit that is checked out is no change to {}, the base of this {}{}",
                short_hash(base), event, repository.shallow_clone_advice()};
  }
  if (trigger == Trigger::push && is_built_on_base) {
    // A branch that takes in the default one is not to blame for what that has cost.
    const auto fork = repository.merge_base("origin/" + default_branch, head);
    return fork && fork != head && !holds(repository, base, *fork) ? *fork : base;
  }
  const std::string fork = repository.merge_base_with_default_branch(head, default_branch);
  return fork != head ? fork : base_on_default_branch(pipeline, repository, head);
}

void require_proposed(const Pipeline& pipeline, const Repository& repository,
                      const std::string& head, const std::string& named_base) {
  if (holds(repository, head, pipeline.proposed)) return;
  const bool is_target = pipeline.event == "pull_request_target";
  // With a base of its own, a job may be gating a shallow clone, or another repository.
  const bool cannot_tell = pipeline.proposed.empty() ||
                           (!named_base.empty() && !repository.find_commit(pipeline.proposed));
  if (cannot_tell && !is_target) return;
  throw Error{"the checkout lacks the pull request's commit, {}{}", short_hash(pipeline.proposed),
              is_target
                  ? ", as pull_request_target checks out the repository's own branch; run the "
                    "gate on pull_request, which also keeps your secrets from the code that it runs"
                  : repository.shallow_clone_advice()};
}

}  // namespace

std::optional<Pipeline> Pipeline::from_environment() {
  if (const std::string event = environment_variable("GITHUB_EVENT_NAME"); !event.empty())
    return github_pipeline(event);
  if (const std::string event = environment_variable("CI_PIPELINE_SOURCE"); !event.empty())
    return gitlab_pipeline(event);
  for (const char* sign :
       {"JENKINS_URL", "TEAMCITY_VERSION", "BUILDKITE", "CIRCLECI", "TF_BUILD"}) {
    if (!environment_variable(sign).empty()) return other_pipeline();
  }
  return std::nullopt;
}

std::string Pipeline::choose_base(const Repository& repository, const std::string& named,
                                  const std::string& head) const {
  const std::string commit = repository.resolve(head.empty() ? "HEAD" : head);
  const bool is_checked_out = commit == repository.find_commit("HEAD");
  if (is_checked_out && trigger == Trigger::pull_request)
    require_proposed(*this, repository, commit, named);
  if (named.empty()) return base_of(*this, repository, commit);
  if (repository.resolve(named) == commit &&
      (!head.empty() || repository.changed_paths(Repository::Untracked::ignore).empty())) {
    throw Error{"the base, {}, is the head's own commit, so there is no change to judge", named};
  }
  return named;
}

}  // namespace perfd::cli
