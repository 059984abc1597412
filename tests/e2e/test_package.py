import gzip
import json
import os
import subprocess

from harness import GAMES, ROOT
from wrapped import square, wrapped_repo


def test_the_deb_holds_programs_that_work_from_anywhere(tmp_path):
    def run(*command):
        return subprocess.check_output(command, cwd=tmp_path, text=True)

    run("cpack", "--config", ROOT / "build/default/CPackConfig.cmake", "-B", tmp_path)
    [deb] = tmp_path.glob("perfd_*.deb")
    assert "libsqlite3" in run("dpkg-deb", "--field", deb, "Depends")
    run("dpkg-deb", "--extract", deb, "root")
    usr = tmp_path / "root/usr"
    assert "ExecStart=perfd serve" in (usr / "lib/systemd/system/perfd.service").read_text()
    assert b".SS gate" in gzip.decompress((usr / "share/man/man1/perfctl.1.gz").read_bytes())

    # Only the installed assets have this fault.
    (usr / "share/lanternfall/assets/colors.toml").write_text("oops")
    played = subprocess.run([usr / "bin/lanternfall", "--bench", "a", "--scenes", "title", "--size",
                             "64x36", "--frames", "2", "--warmup-frames", "0"],
                            cwd=tmp_path, text=True, capture_output=True, check=True)
    assert str(usr / "share/lanternfall/assets/colors.toml") in played.stderr
    assert json.loads(run(usr / "bin/perfctl", "show", "a.run.json", "--format", "json"))["cases"]

    preloaded = tmp_path / "preloaded"
    repo = wrapped_repo(tmp_path, f"echo $LD_PRELOAD >{preloaded}; {square()}")
    subprocess.run([usr / "bin/perfctl", "run", "--rounds", "1"], cwd=repo.path, env=repo.env,
                   check=True)
    assert preloaded.read_text() == f"{usr}/lib/perfd/libperfd-wrap.so\n"

    run("cmake", "-S", usr / "share/perfd/example", "-B", "example", f"-DCMAKE_PREFIX_PATH={usr}",
        "-DCMAKE_DISABLE_FIND_PACKAGE_nlohmann_json=ON", "--no-warn-unused-cli")
    run("cmake", "--build", "example")
    greeting = subprocess.check_output(tmp_path / "example/sparks", env={"PERFD_BENCH": "1"},
                                       input="", text=True)
    assert greeting.startswith("@perfd ")

    # The other tests of the library start from `cmake --install`, and the .deb also strips it.
    for package in ("perfd", "perfd-static"):
        flags = run("pkg-config", "--cflags", "--libs", usr / f"lib/pkgconfig/{package}.pc")
        run("cc", GAMES / "tally.c", *flags.split())
        assert '"game":"tally"' in subprocess.check_output(
            tmp_path / "a.out", env={"PERFD_BENCH": "1", "LD_LIBRARY_PATH": usr / "lib"}, input="",
            text=True)
    assert {"CMakeLists.txt", "cmake", "include", "src", "example-c", "example-python", "godot",
            "love"} <= set(os.listdir(usr / "share/perfd"))
