"""A real Nomad, from the files that perfd ships: a server, and nodes that can be switched off."""
import json
import os
import socket
import subprocess
from pathlib import Path

from harness import BIN, ROOT, SANITIZER_ENV, wait_until

SHIPPED = ROOT / "docker/nomad"
PERFD_ADDRESS = "127.0.0.1:7077"
ADMIN_TOKEN = "00000000-0000-4000-8000-000000000001"
# A sanitizer multiplies what the largest result takes.
JOB_MB = 4096 if SANITIZER_ENV else 1024


def is_cut_off():
    return [name for _, name in socket.if_nameindex()] == ["lo"]


class Cluster:
    def __init__(self, folder):
        assert is_cut_off()
        self.folder = folder
        self.agents = {}
        self.env = {"PATH": os.environ["PATH"], "HOME": str(folder), "CHECKPOINT_DISABLE": "1",
                    **SANITIZER_ENV}

    def start(self, classes):
        """`classes` has each node's, by its name."""
        self.classes = classes
        self.start_agent("server", "server.hcl", 4646)
        for name in classes:
            self.switch_on(name)
        wait_until(lambda: self.nomad("acl", "bootstrap", "-", input=ADMIN_TOKEN, check=False))
        self.nomad("acl", "policy", "apply", "perfd", SHIPPED / "policy.hcl")
        self.token = self.json("acl", "token", "create", "-policy", "perfd")["SecretID"]
        self.wait_for_nodes()
        for name in set(classes.values()):
            self.register(name)

    def register(self, machine_class, **changes):
        variables = {"class": machine_class, "server": f"http://{PERFD_ADDRESS}", "user": "root",
                     "perfd": BIN / "perfd", "data": self.folder / "perfd", "memory_mb": JOB_MB}
        flags = [f"-var={name}={value}" for name, value in {**variables, **changes}.items()]
        self.nomad("job", "run", *flags, SHIPPED / "worker.nomad.hcl")

    def switch_on(self, name):
        port = 5000 + list(self.classes).index(name)
        self.start_agent(name, "node.hcl", port, "-node-class", self.classes[name])

    def switch_off(self, name):
        """As a power cut would: the agent, and all that it has started."""
        agent = self.agents.pop(name)
        agent.kill()
        agent.wait()

    def signal_agent(self, name, number):
        """The agent alone, and none of its tasks."""
        wrapper = self.agents[name].pid
        os.kill(int(Path(f"/proc/{wrapper}/task/{wrapper}/children").read_text()), number)

    def wait_for_nodes(self):
        wait_until(lambda: [node["Status"] for node in self.json("node", "status")]
                   == ["ready"] * len(self.classes))

    def start_agent(self, name, shipped, port, *flags):
        home = self.folder / name
        home.mkdir(exist_ok=True)
        (home / "port.json").write_text(json.dumps({"ports": {"http": port}}))
        files = [SHIPPED / shipped, Path(__file__).parent / "loopback.hcl", home / "port.json"]
        # A node's own temporary folder holds its own lock, as on a machine of its own.
        env = {**self.env, "TMPDIR": str(home), "NODE": name, "CLASS": self.classes.get(name, "")}
        with (home / "agent.log").open("a") as log:
            self.agents[name] = subprocess.Popen(
                ["unshare", "--pid", "--mount-proc", "--kill-child", "nomad", "agent",
                 *(f"-config={file}" for file in files), "-node", name,
                 "-data-dir", home / "nomad", "-alloc-dir", home / "nomad/alloc", *flags],
                env=env, stdout=log, stderr=log)

    def nomad(self, *arguments, check=True, input=None):
        result = subprocess.run(["nomad", *arguments], env={**self.env, "NOMAD_TOKEN": ADMIN_TOKEN},
                                input=input, capture_output=True, text=True, timeout=120)
        assert result.returncode == 0 or not check, result.stdout + result.stderr
        return result.stdout

    def json(self, *arguments):
        return json.loads(self.nomad(*arguments, "-json") or "[]")

    def api(self, route):
        return json.loads(self.nomad("operator", "api", "-X", "GET", f"/v1/{route}"))

    def stop(self):
        for name in list(self.agents):
            self.switch_off(name)
