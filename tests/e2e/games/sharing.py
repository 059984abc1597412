"""Runs game.py with a helper that every copy shares, and that the first to need it starts.

Its arguments are the helper's socket, when that is first needed, and how it is started.
"""
import os
import runpy
import socket
import subprocess
import sys
import time

HELPER = """
import socket, sys
server = socket.create_server(sys.argv[1], family=socket.AF_UNIX)
while True:
    with server.accept()[0] as client:
        client.send(b"!")
"""
address, first_need, way = sys.argv[1:]


def ask_helper():
    with socket.socket(socket.AF_UNIX) as link:
        return link.connect_ex(address) == 0 and link.recv(1) == b"!"


def find_or_start_helper():
    if ask_helper():
        return
    if os.path.exists(address):
        os.remove(address)
    command = {"child": [], "daemon": ["setsid", "--fork"]}[way]
    subprocess.Popen([*command, sys.executable, "-S", "-c", HELPER, address])
    while not ask_helper():
        time.sleep(0.01)


def requests(lines):
    has_helper = first_need == "start"
    for line in lines:
        if has_helper:
            assert ask_helper(), "the helper has gone"
        elif f'"{first_need}"' in line:
            find_or_start_helper()
            has_helper = True
        yield line


if first_need == "start":
    find_or_start_helper()
sys.stdin = requests(sys.stdin)
runpy.run_path("game.py")
