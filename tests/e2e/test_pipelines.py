"""The gate in GitHub Actions and in GitLab: the right two commits, or the reason why not."""
import shutil

import pytest

from action_runner import Job
from harness import Repo, small

NO_COMMIT = "0" * 40


class Team:
    """A change of three commits, whose first is the slow one, and a main that has moved on."""

    def __init__(self, repo):
        self.repo = repo
        self.fork = repo.commit(files=small(), script={"ai_ms": 1})
        repo.git("checkout", "-b", "change")
        self.change = [repo.commit(script={"ai_ms": 2}), repo.commit(files={"a": ""}),
                       repo.commit(files={"b": ""})][-1]
        repo.git("checkout", "main")
        self.main = repo.commit(files={"c": ""})
        repo.git("checkout", "-b", "trial")
        repo.git("merge", "--no-edit", "change")
        self.trial = repo.git("rev-parse", "HEAD")
        repo.git("checkout", "-b", "rebased", "change")
        repo.git("rebase", "main")
        self.rebased = repo.git("rev-parse", "HEAD")

    def checkout(self, commit, branches=("main",), depth=()):
        """As actions/checkout leaves it: detached, and with no origin/HEAD."""
        shutil.rmtree(self.repo.scratch / "runner", ignore_errors=True)
        clone = Repo.create(self.repo.scratch / "runner", self.repo.scratch)
        clone.env = self.repo.env
        clone.git("fetch", *depth, self.repo.path.as_uri(), commit,
                  *[f"{name}:refs/remotes/origin/{name}" for name in branches])
        clone.git("checkout", "--detach", commit)
        return clone

    def pull_request(self):
        # The event's base is often older than the trial merge's.
        return {"pull_request": {"number": 12, "head": {"sha": self.change},
                                 "base": {"ref": "main", "sha": self.fork}}}


@pytest.fixture
def team(repo, github):
    return Team(repo)


def assert_fails_against(job, base):
    assert (job.status, job.outputs["verdict"]) == (1, "fail"), job.log
    assert job.report()["base"]["commit"] == base and "### perfd: fail" in job.summary


def assert_refused(job, reason):
    assert (job.status, job.outputs["verdict"]) == (2, "error"), job.log
    [error] = [line for line in job.log.splitlines() if line.startswith("::error::")]
    assert reason in error


def test_a_pull_request_is_held_against_what_it_was_merged_with(team, github):
    job = Job(team.checkout(team.trial), "pull_request", team.pull_request()).run()
    assert_fails_against(job, team.main)
    assert [(one["sha"], one["state"]) for one in github.statuses] == [(team.change, "failure")]
    assert len(github.comments) == 1 and (job.artifacts / "perfd/report.md").exists()


def test_a_pull_requests_own_commit_is_held_against_where_it_left_its_target(team):
    job = Job(team.checkout(team.change), "pull_request", team.pull_request()).run()
    assert_fails_against(job, team.fork)


def test_a_forks_pull_request_is_judged_though_its_token_cannot_write(team, github):
    github.refusals = [(403, {})]
    clone = team.checkout(team.trial, branches=(), depth=["--depth=2"])
    job = Job(clone, "pull_request", team.pull_request()).run()
    assert_fails_against(job, team.main)
    assert "::warning::perfd could not post" in job.log


@pytest.mark.parametrize("base", ["", "HEAD~1"])
def test_pull_request_target_is_refused_unless_the_change_is_checked_out(team, github, base):
    job = Job(team.checkout(team.main), "pull_request_target", team.pull_request())
    assert_refused(job.run(base=base), "lacks the pull request's commit")
    assert github.statuses == []
    job = Job(team.checkout(team.trial), "pull_request_target", team.pull_request())
    assert_fails_against(job.run(base=base), team.main)


def test_a_merge_queue_that_rebases_is_held_against_the_entry_ahead(team, github):
    payload = {"merge_group": {"base_sha": team.main, "head_sha": team.rebased}}
    assert_fails_against(Job(team.checkout(team.rebased), "merge_group", payload).run(), team.main)
    assert [one["sha"] for one in github.statuses] == [team.rebased]


def test_a_push_of_three_commits_is_held_against_the_commit_before_them(team):
    team.repo.git("branch", "--force", "main", team.rebased)
    job = Job(team.checkout(team.rebased), "push", {"before": team.main})
    assert_fails_against(job.run(), team.main)


@pytest.mark.parametrize("before", [NO_COMMIT, "1" * 40], ids=["first", "forced"])
def test_a_new_or_rewritten_branch_is_held_against_the_default_one(team, before):
    team.repo.git("branch", "develop", "main")
    payload = {"before": before, "repository": {"default_branch": "develop"}}
    job = Job(team.checkout(team.change, ["develop"]), "push", payload)
    assert_fails_against(job.run(), team.fork)


def test_a_branch_that_takes_in_the_default_one_is_not_blamed_for_it(team):
    team.repo.git("checkout", "-b", "other", team.fork)
    before = team.repo.commit(files={"d": ""})
    team.repo.git("branch", "--force", "main", team.rebased)
    team.repo.git("merge", "--no-edit", "main")
    job = Job(team.checkout(team.repo.git("rev-parse", "HEAD")), "push", {"before": before}).run()
    assert job.status == 0 and job.report()["base"]["commit"] == team.rebased


def test_another_ci_must_name_a_base_on_the_default_branch(repo):
    repo.commit(script={"ai_ms": 2})
    repo.env["JENKINS_URL"] = "anywhere"
    assert "name a base" in repo.error("gate")
    repo.perfctl("gate", "--base", "HEAD~1", status=1)


@pytest.mark.parametrize("variables", [
    {"JENKINS_URL": "anywhere", "CHANGE_TARGET": "develop"},
    {"BUILDKITE": "true", "BUILDKITE_PULL_REQUEST_BASE_BRANCH": "develop"},
    {"TF_BUILD": "True", "SYSTEM_PULLREQUEST_TARGETBRANCH": "refs/heads/develop"}])
def test_another_cis_pull_request_is_held_against_its_own_target(team, variables):
    clone = team.checkout(team.rebased, [])
    clone.git("update-ref", "refs/remotes/origin/main", team.fork)
    clone.env = {**clone.env, **variables}
    assert "does not reach the target, origin/develop" in clone.error("gate")
    clone.git("branch", "develop", team.fork)
    assert clone.json("gate", "--no-profile", status=1)["base"]["commit"] == team.fork
    clone.git("branch", "--force", "develop", "HEAD^")
    clone.git("update-ref", "refs/remotes/origin/develop", team.main)
    assert clone.json("gate", "--no-profile", status=1)["base"]["commit"] == team.main


def test_a_forks_stale_copy_of_the_target_is_not_the_base(team):
    clone = team.checkout(team.rebased, [])
    clone.git("update-ref", "refs/remotes/origin/main", team.fork)
    clone.env = {**clone.env, "CI_PIPELINE_SOURCE": "merge_request_event",
                 "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main",
                 "CI_MERGE_REQUEST_DIFF_BASE_SHA": team.main}
    assert clone.json("gate", "--no-profile", status=1)["base"]["commit"] == team.main


def test_a_container_without_the_events_file_still_gates_a_pull_request(team):
    clone = team.checkout(team.trial)
    clone.env = {**clone.env, "GITHUB_EVENT_NAME": "pull_request", "GITHUB_BASE_REF": "main",
                 "GITHUB_EVENT_PATH": str(clone.scratch / "absent")}
    assert clone.json("gate", "--no-profile", status=1)["base"]["commit"] == team.main


def test_what_has_no_base_is_refused_with_the_reason(team):
    def run(commit, event, payload, base="", **how):
        return Job(team.checkout(commit, **how), event, payload).run(base=base)

    shallow = {"branches": (), "depth": ["--depth=1"]}
    assert_refused(run(team.main, "push", {"before": NO_COMMIT}), "this is a first push")
    assert_refused(run(team.main, "push", {"before": "1" * 40}), "1111111111, is not here")
    assert_refused(run(team.main, "issue_comment", {}), "issue_comment names no change")
    assert_refused(run(team.main, "push", {"before": team.fork}, base="origin/main"),
                   "is the head's own commit")
    assert_refused(run(team.main, "pull_request", team.pull_request()), "lacks the pull request")
    assert_refused(run(team.trial, "pull_request", team.pull_request(), **shallow), "fetch-depth")
    assert_refused(run(team.rebased, "push", {"before": team.main}, **shallow), "fetch-depth")
    assert_refused(run(team.rebased, "merge_group", {"merge_group": {"base_sha": team.main}},
                       **shallow), "fetch-depth")


def test_a_lost_artifact_does_not_fail_a_gate_that_passed(team):
    job = Job(team.checkout(team.main), "schedule", {})
    job.can_upload = False
    assert (job.run().status, job.outputs["verdict"]) == (0, "pass")
    assert job.report()["base"]["commit"] == team.fork


def test_an_inconclusive_verdict_warns_or_blocks_as_asked(repo, github):
    before = repo.git("rev-parse", "HEAD")
    repo.commit(script={"ai_ms": 0.78, "wobble": 0.65})
    for choice, status, state in [("warn", 0, "success"), ("fail", 1, "failure")]:
        job = Job(repo, "push", {"before": before}).run(inconclusive=choice)
        assert (job.status, job.outputs["verdict"]) == (status, "inconclusive")
        assert "::warning::" in job.log and github.statuses[-1]["state"] == state


def test_shards_are_merged_into_one_verdict_and_none_may_be_missing(team, github):
    def run(**inputs):
        return Job(team.checkout(team.trial), "pull_request", team.pull_request()).run(**inputs)

    assert_refused(run(merge="true"), "no job has left a shard")
    run(shard="1/2")
    assert_refused(run(merge="true"), "shard 2/2 is missing")
    run(shard="2/2")
    assert github.statuses == []
    assert_fails_against(run(merge="true"), team.main)
    assert len(github.statuses) == len(github.comments) == 1


def test_each_kind_of_gitlab_pipeline_gets_its_own_base(team):
    request = {"PIPELINE_SOURCE": "merge_request_event", "MERGE_REQUEST_DIFF_BASE_SHA": team.fork,
               "MERGE_REQUEST_TARGET_BRANCH_NAME": "main", "COMMIT_BEFORE_SHA": NO_COMMIT}
    merged = {**request, "MERGE_REQUEST_TARGET_BRANCH_SHA": team.main}
    for head, variables, base in [
            (team.change, {**request, "MERGE_REQUEST_TARGET_BRANCH_SHA": ""}, team.fork),
            (team.trial, merged, team.main),
            (team.rebased, merged, team.main),
            *[(team.rebased, {"PIPELINE_SOURCE": source, "COMMIT_BEFORE_SHA": team.main}, team.main)
              for source in ("push", "parent_pipeline")]]:
        clone = team.checkout(head)
        clone.env = {**clone.env, **{f"CI_{name}": value for name, value in variables.items()}}
        assert clone.json("gate", "--no-profile", status=1)["base"]["commit"] == base
