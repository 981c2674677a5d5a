from helpers import (
    free_port,
    running,
    tables,
)

from graphkb.core import cluster


def test_a_cluster_gives_equal_results_also_when_a_worker_is_killed(kb, wipe, cohort, monkeypatch):
    kb.load(cohort)
    local = tables(kb)
    wipe()
    kb.load(cohort)
    port = free_port()
    address = f"tcp://127.0.0.1:{port}"
    worker = ["dask", "worker", address, "--host", "127.0.0.1", "--nthreads", "1", "--no-nanny", "--no-dashboard"]
    scheduler = [
        "dask",
        "scheduler",
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
    ]
    with running(scheduler, port), running(worker) as doomed, running(worker):
        result, collected = cluster.DaskWorkers._result, []

        def kill_a_busy_worker(self, future):
            collected.append(future.key)
            doomed.kill()
            return result(self, future)

        waiting = cluster.DaskWorkers(address)
        waiting._client.wait_for_workers(2, 60)
        waiting.close()
        monkeypatch.setattr(cluster.DaskWorkers, "_result", kill_a_busy_worker)
        kb.analyze(scheduler=address)
    assert {key.partition("-")[0] for key in collected} == {"embed_texts", "find_visits", "find_trips", "paper_themes"}
    assert tables(kb) == local
