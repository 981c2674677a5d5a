import subprocess
import sys

WATCHED = """
import os, sys, psutil
from graphkb import KnowledgeBase
reached = set()
def watch(event, args):
    if event in ("socket.connect", "socket.getaddrinfo"):
        reached.add(str(tuple(args[1]) if event == "socket.connect" else args[:2]))
sys.addaudithook(watch)
kb = KnowledgeBase(sys.argv[1])
kb.run(sys.argv[2])
# Native libraries do not pass the hook, so the sockets that are open count too.
reached |= {str(tuple(link.raddr)) for link in psutil.Process().net_connections() if link.raddr}
print(*reached, os.environ["ORT_DISABLE_TELEMETRY"], sep=";")
"""


def test_the_main_job_connects_to_nothing_but_the_database(kb, cohort):
    kb.classify("so that the model is downloaded")
    done = subprocess.run([sys.executable, "-c", WATCHED, kb.home, cohort], capture_output=True, text=True, check=True)
    server = kb._store.server
    assert done.stdout.strip() == f"{('127.0.0.1', server.ports.bolt)};1"
    assert {link.laddr.port for link in server.process().net_connections()} <= {server.ports.bolt, server.ports.http}


def test_methods_take_top_out_and_pseudonymise_as_their_commands_do(demo, cli, tmp_path):
    key = tmp_path / "key"
    printed = cli(demo, "profile", "--by", "words", "--top", 2, "--pseudonymise", key, "--format", "json").json
    assert (demo.profile(by="words", top=2, pseudonymise=key).to_dicts(), len(printed)) == (printed, 16)
    assert demo.export("ada", out=tmp_path / "a.ttl") == (tmp_path / "a.ttl").read_text(encoding="utf-8")
