"""A gate in parts, and one verdict from them."""
import json
import shutil

from harness import MEDIAN_BUDGET, ROUNDS, config, conforms

TWO_SIZES = '["320x180", "640x360"]'
MARGINAL_BUDGET = '[[budgets]]\nmetric = "marginal_us"\nmax_increase = "10%"\n'


def shard(repo, part, *options, status=0):
    folder = repo.scratch / f"shard {part.replace('/', ' of ')}"
    return folder, repo.json("gate", "--base", "main", "--shard", part, "--save", folder, *options,
                             status=status)


def checks(*reports):
    return sorted(json.dumps({**change, "budget": None}) for report in reports
                  for change in report["changes"] if change["budget"])


def test_merged_shards_give_the_verdict_and_the_intervals_of_the_whole(repo):
    budgets = MEDIAN_BUDGET + MARGINAL_BUDGET
    repo.commit(files={"perf.toml": config(sizes=TWO_SIZES, budgets=budgets)})
    # It loosens the budgets, which must count for no more in the merge than in a gate.
    repo.write({"perf.toml": config(sizes=TWO_SIZES, budgets="")},
               {"slow_ms": 2, "slow_at": 100, "wobble": 0.01})
    folders, reports = zip(*(shard(repo, f"{number}/3", "--max-rounds", 3, status=status)
                             for number, status in [(1, 1), (2, 1), (3, 0)]))
    # Each shard that fails also plays a round for its profile.
    assert len(repo.journal("setup")) == 2 * (ROUNDS * 6 + 2)
    merged = repo.json("merge", *reversed(folders), "--save", "merged", status=1)
    assert checks(merged) == checks(*reports)
    assert merged["warnings"][:-1] == reports[0]["warnings"]
    assert "not a commit" in merged["warnings"][-1]
    assert conforms(json.loads((repo.path / "merged/head.run.json").read_text()), "run.schema.json")
    assert "3 shards" in repo.perfctl("merge", *folders, "--accept", "Worth it").stdout

    repo.git("checkout", "perf.toml")
    assert checks(repo.json("diff", "merged/base.run.json", "merged/head.run.json",
                            status=1)) == checks(merged)
    for side in ("base", "head"):
        run = json.loads((repo.path / f"merged/{side}.run.json").read_text())
        del run["shard"]
        repo.write({f"{side}.run.json": json.dumps(run)})
    assert checks(repo.json("diff", "base.run.json", "head.run.json", status=1)) == checks(merged)


def test_a_shard_may_have_no_cases_or_only_a_scene_that_one_side_has(repo):
    repo.write(script={"scenes": [{"name": "horde", "ladder": True}, {"name": "title"}]})
    folders, reports = zip(*(shard(repo, f"{number}/4", status=status)
                             for number, status in [(1, 0), (2, 1), (3, 0), (4, 0)]))
    assert reports[3]["changes"] == []
    merged = repo.json("merge", *folders, status=1)
    assert (merged["added"], merged["removed"]) == (["title at 320x180"], ["pause at 320x180"])


def test_a_mistyped_channel_that_no_shard_could_be_sure_of_fails_the_merge(repo):
    repo.commit(files={"perf.toml": config(budgets=MEDIAN_BUDGET.replace("frame_ms", "draw_cals"))})
    folders = [shard(repo, f"{number}/2")[0] for number in (1, 2)]
    assert 'try "draw_calls"' in repo.error("merge", *folders)


def test_only_a_whole_set_of_one_gate_is_merged(repo):
    first, second = (shard(repo, f"{number}/2")[0] for number in (1, 2))
    assert repo.json("merge", first, second)["verdict"] == "pass"
    assert "shard 2/2 is missing" in repo.error("merge", first)
    assert "are both shard 1/2" in repo.error("merge", first, first, second)
    assert "there is no" in repo.error("merge", first, repo.path)
    assert "differ in shards" in repo.error("merge", first, shard(repo, "2/3")[0])
    shutil.copy(first / "head.run.json", second)
    assert "is not of shard 2/2" in repo.error("merge", first, second)
    (second / "shard.json").write_text("{}")
    assert "is damaged" in repo.error("merge", first, second)

    repo.write(script={"name": "edited"})
    assert "differ in head/dirty" in repo.error("merge", first, shard(repo, "2/2")[0])
    repo.git("checkout", "-b", "later")
    repo.commit()
    assert "differ in head/commit" in repo.error("merge", first, shard(repo, "2/2")[0])
    for part in ("0/2", "3/2", "2", "1/101"):
        assert "is not a shard" in repo.error("gate", "--shard", part, "--save", "report")
