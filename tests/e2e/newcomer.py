"""What a newcomer does: runs the commands in the docs, and then breaks the game."""
import re
import subprocess

from harness import BIN, ROOT, failures


def follow(repo, page, first_words, **replacements):
    """Runs the page's shell example that starts with these words."""
    [script] = re.findall(rf"```sh\n({re.escape(first_words)}.*?)```",
                          (ROOT / "docs" / page).read_text(), re.DOTALL)
    for old, new in replacements.items():
        script = script.replace(old, str(new))
    env = {**repo.env, "PATH": f"{BIN}:{repo.env['PATH']}"}
    result = subprocess.run(["sh", "-ec", script], cwd=repo.path, env=env, text=True,
                            capture_output=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def broken_by(repo, file, old, new):
    """The metrics that fail once `old` is replaced. Only counters are sure to."""
    text = (repo.path / file).read_text()
    assert old in text
    repo.commit("Regress", {file: text.replace(old, new)})
    report = repo.json("gate", "--base", "HEAD~1", "--entities", 100, status=1)
    return {change["metric"] for change in failures(report)}
