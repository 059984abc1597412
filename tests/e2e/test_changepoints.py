import time

import pytest

ROWS = [["commit", "horde, big", "title"]] + [
    [f"c{row}", "10.5" if row < 12 else "12.6", "" if row % 4 == 0 else "3.25"]
    for row in range(30)]
STEP = {"series": "horde, big", "index": 12, "commit": "c12", "before": 10.5, "after": 12.6,
        "change": pytest.approx(0.2)}


def table(separator=",", mark=".", ending="\n"):
    return "".join(separator.join(f'"{cell}"' if " " in cell else cell.replace(".", mark)
                                  for cell in row) + ending for row in ROWS)


@pytest.mark.parametrize("text", [
    table(),
    "\ufeff" + table(ending="\r\n"),
    table(ending="\n\n,,\n").rstrip("\n,"),
    table(ending=",\n"),
    table(";", ","),
    table("\t"),
    "Frame times\n\n" + table(),
    "Frame times, by commit\nExported;2026\n;;\n" + table(";", ","),
    "Nightly,,\nBuild,1234,\nMachine,the fast one,\n" + table(),
    table() + "Total,358.8,71.5\nAverage:,11.96,3.25\n",
    table().replace("c0,", ",ms,ms\nc0,"),
    table().replace("c0,", "(sha),[ms],[ms]\nc0,"),
    table(",\t"),
    table() + "Total (30),358.8,71.5\n",
    table() + ",358.8,71.5\n",
    table().replace("c20,", table().split("c0")[0] + "c20,"),
])
def test_a_table_gives_the_same_step_however_it_was_saved(repo, text):
    (repo.path / "history.csv").write_bytes(text.encode())
    assert repo.json("changepoints", "history.csv") == {"changes": [STEP]}


@pytest.mark.parametrize("separator, group, decimal", [
    (",", ",", "."), (";", ".", ","), (";", "\u00a0", ","), (";", "\u202f", ","), ("\t", " ", "."),
    (";", "'", ".")])
@pytest.mark.parametrize("places", [0, 2])
def test_a_mark_between_thousands_changes_nothing(repo, separator, group, decimal, places):
    def changes(spell):
        rows = [f'c{row}{separator}"{spell((2_500_000 if row < 15 else 750_000) + row % 3)}"\n'
                for row in range(30)]
        (repo.path / "history.csv").write_text(f"commit{separator}bytes\n" + "".join(rows))
        return repo.json("changepoints", "history.csv")["changes"]

    marks = str.maketrans(",.", group + decimal)
    (step,) = changes(str)
    assert changes(lambda value: f"{value:,.{places}f}".translate(marks)) == [step]


@pytest.mark.parametrize("content, cause", [
    (b"", "needs a header"),
    (b"c,1.5\nd,1.6\n", "needs a header, but row 1 has results"),
    (b"commit,a\n", "no rows"),
    (b"commit,a,a\nc,1,2\n", 'two columns are named "a"'),
    (b"commit,a\nc,1,5\n", "row 2 has a value in column 3"),
    (b"commit,a\nc,4 ms\n", 'row 2, column "a": "4 ms" is not'),
    (b"commit,a\nc,1\nd,2\ne,failed\nf,3\n", 'row 4, column "a": "failed" is not'),
    (b"id,a,b\nc,failed,crash\nd,2,2\ne,3,3\nf,3,3\n", 'row 2, column "a": "failed" is not'),
    (b"id,a\nc,1,5\nd,2,5\n", "row 2 has a value in column 3"),
    (b"commit,subject\nc,Mend it\n", "no column of numbers, but only subject"),
    (b"commit,a\nc,inf\n", "is not a plain number"),
    (b"commit;a\nc;1,5\nd;1.500\n", "ambiguous"),
    (b"commit;a\nc;950.000\nd;1.200.000\n", '"1.200.000" is ambiguous'),
    (b'commit,a\nc,"1,200"\n', "with none between thousands"),
    (b"commit;a\nc;1\nd;1,200,5\n", "is not a plain number"),
    (b'commit,a\n"c,1\n', "quote"),
    ("commit,a\nc,1\n".encode("utf-16"), "UTF-8"),
])
def test_a_table_that_cannot_be_read_says_why(repo, content, cause):
    (repo.path / "history.csv").write_bytes(content)
    assert cause in repo.error("changepoints", "history.csv")


@pytest.mark.parametrize("order", [1, -1], ids=["oldest first", "as git log lists them"])
def test_dates_and_subjects_are_no_series(repo, order):
    rows = [f'2026-03-{day + 1:02},{commit},"Tune boss {day}, again",{day + 1:02}.03.2026,{ms}\n'
            for day, (commit, ms, _) in enumerate(ROWS[1:])]
    (repo.path / "history.csv").write_text(
        'When,Commit,Subject,Day,"horde, big"\n' + "".join(rows[::order]))
    assert repo.json("changepoints", "history.csv") == {"changes": [STEP]}
    assert "no series: When, Subject, Day" in repo.perfctl("changepoints", "history.csv").stderr


@pytest.mark.parametrize("date", [
    lambda day: time.ctime(86400 * (60 - day)) + " +0100", lambda day: 86400 * (60 - day)],
    ids=["git's", "Unix"])
def test_other_dates_say_which_end_is_the_oldest(repo, date):
    rows = [f'{commit},{date(day)},"a; b",1080p,{ms}\n'
            for day, (commit, ms, _) in enumerate(ROWS[:0:-1])]
    repo.write({"history.csv": 'commit,date,subject,size,"horde, big"\n' + "".join(rows)})
    assert repo.json("changepoints", "history.csv") == {"changes": [STEP]}


@pytest.mark.parametrize("name, form, hours_apart", [
    ("committed_at", "%Y-%m-%dT%H:%M:%S.250Z", 0.5), ("when", "%Y-%m-%d %H:%M", 0.5),
    ("commit_time", "%s", 1), ("created_at", "%s000", 1), ("Commit date", "%Y/%m/%d", 24),
    ("day", "%-m/%-d/%Y %I:%M:%S %p", 0.7), ("day", "%m/%d/%y", 24), ("day", "%d/%m/%Y", 24),
    ("day", "%d.%m.%Y", 24), ("sent", "%a, %d %b %Y %T +0100", 1)])
@pytest.mark.parametrize("order", [1, -1], ids=["oldest first", "newest first"])
def test_dates_are_understood_as_spreadsheets_and_git_write_them(repo, name, form, hours_apart,
                                                                 order):
    rows = [f'{commit},"{time.strftime(form, time.gmtime(1.7734464e9 + 3600 * hours_apart * at))}",'
            f"{ms}\n" for at, (commit, ms, _) in enumerate(ROWS[1:])]
    repo.write({"history.csv": f'commit,{name},"horde, big"\n' + "".join(rows[::order])})
    assert repo.json("changepoints", "history.csv") == {"changes": [STEP]}


def test_a_zero_for_an_unknown_time_does_not_hide_the_order(repo):
    rows = [f"{commit},{0 if at == 5 else 1773446400 + 3600 * at},{ms}\n"
            for at, (commit, ms, _) in enumerate(ROWS[1:])]
    repo.write({"history.csv": 'commit,commit_time,"horde, big"\n' + "".join(rows[::-1])})
    assert repo.json("changepoints", "history.csv") == {"changes": [STEP]}


@pytest.mark.parametrize("slowest_ns", [1_000_000_000, 4_000_000_000])
def test_a_long_time_that_keeps_falling_is_no_date(repo, slowest_ns):
    rows = [f"{commit},{slowest_ns + 9 - at},{ms}\n" for at, (commit, ms, _) in enumerate(ROWS[1:])]
    repo.write({"history.csv": 'commit,load_time,"horde, big"\n' + "".join(rows)})
    assert STEP in repo.json("changepoints", "history.csv")["changes"]


def test_a_long_time_in_nanoseconds_is_no_date(repo):
    rows = [f"{commit},{round(float(ms) * 1e8) + 10**9 + at % 2}\n"
            for at, (commit, ms, _) in enumerate(ROWS[1:])]
    repo.write({"history.csv": "commit,load_time\n" + "".join(rows)})
    [step] = repo.json("changepoints", "history.csv")["changes"]
    assert (step["series"], step["commit"]) == ("load_time", STEP["commit"])


@pytest.mark.parametrize("name", ["commit", "git_sha", "Commit ID"])
def test_text_beside_a_commit_takes_no_row_away(repo, name):
    notes = {3: "4090", 9: "new driver"}
    rows = [f"{'Max' if at % 3 == 0 else 'Average the normals'},{commit:_>8},{ms},"
            f"{notes.get(at, '')}\n" for at, (commit, ms, _) in enumerate(ROWS[1:])]
    repo.write({"history.csv": f'who,{name},"horde, big",notes\n' + "".join(rows) + "Total,,358,"})
    assert repo.json("changepoints", "history.csv") == {
        "changes": [{**STEP, "commit": f"{STEP['commit']:_>8}"}]}


@pytest.mark.parametrize("key", [0, 1], ids=["by commit", "by scene"])
def test_a_row_for_each_scene_is_not_taken_for_one_series(repo, key):
    rows = [(commit, scene, ms) for commit, ms, _ in ROWS[1:] for scene in ("menu", "horde")]
    repo.write({"history.csv": "commit,scene,ms\n" + "".join(
        "{},{},{}\n".format(*row) for row in sorted(rows, key=lambda row: row[key]))})
    assert 'a row for each "scene"' in repo.error("changepoints", "history.csv")


def test_series_may_be_named_by_numbers(repo):
    (repo.path / "history.csv").write_text(
        "Enemies\n" + table().replace('"horde, big",title', "100,1000"))
    assert repo.json("changepoints", "history.csv") == {"changes": [{**STEP, "series": "100"}]}


def test_the_text_names_the_commit_and_small_steps_can_be_left_out(repo):
    (repo.path / "history.csv").write_text(table())
    assert "horde, big  c12" in repo.perfctl("changepoints", "history.csv").stdout
    assert "No series" in repo.perfctl("changepoints", "history.csv", "--min-change", 25).stdout
