from harness import MEDIAN_BUDGET, ROUNDS, config

DRAW_BUDGET = '[[budgets]]\nmetric = "draw_calls.max"\nmax_increase = 0\n'
SLOW = {"slow_at": 100, "slow_ms": 1}


def commit_all(repo, scripts):
    return [repo.commit(f"Step {index}", script=script) for index, script in enumerate(scripts)]


def test_it_finds_the_first_slow_commit_by_halving_and_measures_only_what_broke(repo):
    commits = commit_all(repo, [{}] * 11 + [SLOW] * 5)
    result = repo.json("bisect", commits[0], "HEAD")
    assert result["culprit"] == commits[11] and len(result["steps"]) <= 5
    setups = [event["request"] for event in repo.journal("setup")][3 * 2 * ROUNDS:]
    assert {request.get("entities") for request in setups} == {100}

    text = repo.perfctl("bisect", commits[0], "HEAD").stdout
    assert f"{commits[11]} Step 11 (test)" in text and "look at update/ai" in text


def test_an_exact_counter_takes_one_round_a_step(repo):
    good = repo.commit(files={"perf.toml": config(budgets=MEDIAN_BUDGET + DRAW_BUDGET)})
    commits = commit_all(repo, [{}] * 2 + [{"counters": {"draw_calls": 10}}] * 5)
    result = repo.json("bisect", good, "HEAD")
    assert result["culprit"] == commits[2]
    assert {step["rounds"] for step in result["steps"][1:]} == {1}


def test_the_earlier_of_two_regressions_is_the_first(repo):
    good = repo.commit(files={"perf.toml": config(budgets=MEDIAN_BUDGET + DRAW_BUDGET)})
    commits = commit_all(repo, [{}, SLOW, SLOW] + [{**SLOW, "counters": {"draw_calls": 10}}] * 3)
    assert repo.json("bisect", good, "HEAD")["culprit"] == commits[1]


def test_commits_that_do_not_build_or_run_are_skipped(repo):
    commits = commit_all(repo, [{}, {}, SLOW, {"fault_at": "step", "fault": "crash"}])
    repo.commit(files={"perf.toml": config('build = "false"')})
    repo.commit(files={"perf.toml": "not toml"})
    repo.commit(files={"perf.toml": config()}, script=SLOW)
    result = repo.json("bisect", commits[0], "HEAD")
    assert result["culprit"] == commits[2]
    assert "skipped" in {step["result"] for step in result["steps"]}


def test_a_culprit_next_to_a_broken_commit_is_not_guessed(repo):
    commits = commit_all(repo, [{}, {}, {"fault_at": "start", "fault": "exit"}, SLOW, SLOW])
    result = repo.json("bisect", commits[0], "HEAD", status=3)
    assert (result["culprit"], result["suspects"]) == (None, [commits[3], commits[2]])


def test_it_looks_inside_a_merged_branch(repo):
    good = repo.git("rev-parse", "HEAD")
    repo.git("checkout", "-b", "feature")
    commits = commit_all(repo, [{}, SLOW, SLOW])
    repo.git("checkout", "main")
    moved = repo.commit(files={"notes": "unrelated"})
    repo.git("merge", "feature", "-m", "Merge")
    for base in good, moved:
        assert repo.json("bisect", base, "HEAD")["culprit"] == commits[1]


def test_it_lists_each_commit_with_a_real_share_and_what_is_left(repo):
    commits = commit_all(repo, [{"ai_ms": ms} for ms in (1, 1.15, 1.15, 1.22, 1.5, 1.51)])
    result = repo.json("bisect", commits[0], "HEAD", "--scene", "pause")
    assert [(share["commit"], share["breaks_a_budget"]) for share in result["shares"]] == [
        (commits[1], True), (commits[3], False), (commits[4], True)]
    [rise] = result["rises"]
    assert (round(rise["change"], 3), round(rise["left"], 4)) == (0.146, 0.0025)


def test_where_no_commit_breaks_a_budget_alone_it_says_so(repo):
    commits = commit_all(repo, [{"ai_ms": ms} for ms in (1, 1.07, 1.14, 1.21)])
    text = repo.perfctl("bisect", commits[0], "HEAD", "--scene", "pause").stdout
    assert f"first break one at:\n\n  {commits[2]}" in text and text.count("update/ai") == 3
    assert "left unexplained" in text


def test_a_commit_that_times_out_is_the_culprit(repo):
    good = repo.commit(files={"perf.toml": config("timeout_s = 2")})
    commits = commit_all(repo, [{}, {"fault_at": "step", "fault": "hang"}, SLOW])
    [share] = repo.json("bisect", good, "HEAD", "--scene", "horde")["shares"]
    assert (share["suspects"], share["timed_out"]) == ([commits[1]], True)


def test_a_scene_that_does_not_exist_yet_is_not_over_its_limit(repo):
    limit = '[[budgets]]\nmetric = "frame_ms.median"\nmax = 16.7\n'
    good = repo.commit(files={"perf.toml": config(budgets=limit)})
    scenes = {"scenes": [{"name": "horde", "ladder": True}, {"name": "pause"}, {"name": "boss"}]}
    commits = commit_all(repo, [{}, {}, {}, scenes, {**scenes, "scene_ms": {"boss": 50}}])
    result = repo.json("bisect", good, "HEAD")
    assert result["suspects"] == [commits[4]]
    assert "skipped" not in {step["result"] for step in result["steps"]}


def test_a_range_with_nothing_to_find_says_so(repo):
    repo.commit()
    assert "breaks no budget" in repo.error("bisect", "HEAD~1", "HEAD")
    assert "the good commit goes first" in repo.error("bisect", "HEAD", "HEAD~1")
