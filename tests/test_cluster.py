"""A Dask cluster's executor gives the same bytes as one process."""

import gzip

from distributed import Client, LocalCluster

from assay.forms import build_estate
from assay.traces import extract
from tests.support import EXAMPLES


class Counted:
    """An executor that shows that the work really went to the cluster."""

    def __init__(self, executor):
        self.executor, self.jobs = executor, 0

    def submit(self, *job):
        self.jobs += 1
        return self.executor.submit(*job)


def many_logs(folder):
    events = (EXAMPLES / "traces" / "runtime.ndjson").read_bytes()
    for number in range(1, 7):
        log = folder / f"run-{number}.ndjson"
        log.write_bytes(gzip.compress(events * number) if number % 2 else events * number)
        yield log


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in files}


def test_an_estate_and_many_logs_come_out_the_same_on_a_cluster(tmp_path, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1700000000")
    logs = list(many_logs(tmp_path))

    def estate(out, executor):
        build_estate([EXAMPLES / "forms"], out / "estate", executor=executor)

    def triples(out, executor):
        meta = EXAMPLES / "traces" / "meta"
        extract(logs, meta, approx_match=True, executor=executor).write(out / "triples.jsonl")

    local = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path}
    with LocalCluster(n_workers=2, threads_per_worker=2, **local) as cluster:
        client = Client(cluster)
        for work in (estate, triples):
            executor = Counted(client.get_executor())
            work(tmp_path / "cluster", executor)
            work(tmp_path / "alone", None)
            assert executor.jobs > 1
        client.close()

    assert contents(tmp_path / "cluster") == contents(tmp_path / "alone")
    assert (tmp_path / "alone" / "triples.jsonl").stat().st_size > 0
