"""The build's check on which folder may include which."""
import shutil
import subprocess

import pytest

from harness import ROOT


@pytest.mark.parametrize("file, line, complaint", [
    ("perfd/verdict/a.cpp", '#include "perfd/stats/statistics.hpp"', None),
    ("perfd/model/a.hpp", '#include "perfd/store/store.hpp"', "may not use perfd/store"),
    ("perfd/history/a.cpp", '#include "../store/store.hpp"', "may not use .."),
    ("perfctl/commands/a.cpp", "#include <perfd/http/api.hpp>", "may not use perfd/http"),
    ("perfd/driver/a.cpp", "#include <sys/ptrace.h>", "belongs in perfd/process"),
    ("perfd/misc/a.cpp", "", "is in no layer"),
])
def test_an_include_must_follow_the_layers(tmp_path, file, line, complaint):
    shutil.copy(ROOT / "layers.cmake", tmp_path)
    (tmp_path / file).parent.mkdir(parents=True)
    (tmp_path / file).write_text(line + "\n")
    result = subprocess.run(["cmake", "-P", tmp_path / "layers.cmake"], capture_output=True,
                            text=True)
    assert result.returncode == (1 if complaint else 0)
    assert (complaint or "") in " ".join(result.stderr.split())
