"""How quickly the app answers eight clients, each asking again the moment it is answered.

\b
python -m benchmarks.web ../shared/data/histories/acl-authors --importing ../shared/data/histories/csindex

SOURCE is a data set, or a workspace to copy.
Each request is for a random page and a random reader, so that hardly any answer has been remembered.
Only the column "returning" keeps to a few readers, as a lab would.
"""

import http.client
import json
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import quote

import click
import numpy as np

from benchmarks.tables import print_table
from foreread import Workspace

PAGES = [
    "/",
    "/?explore=1&days=1827",
    "/tree",
    "/tree?concept=10010147.10010178&back=1",
    "/next",
    "/community",
    "/library",
    "/library?q=language+model",
    "/library/feedback",
    "/sources",
    "/settings",
    "/welcome",
    "/api/recommendations?reader={reader}",
    "/api/forecast?reader={reader}",
]
HEAVIEST = ["/", "/api/recommendations?reader={reader}"]

Timings = dict[str, list[float]]


def ask(connection: http.client.HTTPConnection, page: str, reader: str) -> int:
    name = quote(reader, safe="")
    connection.request("GET", page.format(reader=name), headers={"Cookie": f"foreread_reader={name}"})
    response = connection.getresponse()
    response.read()
    return response.status


def load(
    port: int, readers: list[str], pages: list[str], clients: int, going_on: Callable[[], bool]
) -> Timings:
    timings: Timings = defaultdict(list)

    def client(_: int) -> None:
        connection = http.client.HTTPConnection("127.0.0.1", port)
        while going_on():
            page, started = random.choice(pages), time.perf_counter()
            if (status := ask(connection, page, random.choice(readers))) != 200:
                raise SystemExit(f"{page} answered {status}.")
            timings[page].append(1000 * (time.perf_counter() - started))

    with ThreadPoolExecutor(clients) as pool:
        list(pool.map(client, range(clients)))
    return timings


def lasting(seconds: float) -> Callable[[], bool]:
    end = time.monotonic() + seconds
    return lambda: time.monotonic() < end


def rows(columns: dict[str, Timings]) -> Iterator[list[str]]:
    yield ["Milliseconds: median, 95th percentile", *columns]
    for page in PAGES:
        times = [timings[page] for timings in columns.values()]
        cells = ["{:.0f}, {:.0f}".format(*np.percentile(some, [50, 95])) if some else "" for some in times]
        yield [f"`{page.replace('?reader={reader}', '')}`", *cells]
    everything = [np.concatenate(list(timings.values())) for timings in columns.values()]
    yield ["Requests", *(f"{len(times):,}" for times in everything)]
    yield ["Slowest", *(f"{times.max():,.0f}" for times in everything)]


@click.command(help=__doc__)
@click.argument("source", type=Path)
@click.option("--importing", type=Path, help="A data set to import while the clients ask.")
@click.option("--clients", default=8)
@click.option("--seconds", default=30.0)
def main(source: Path, importing: Path | None, clients: int, seconds: float) -> None:
    random.seed(0)

    with tempfile.TemporaryDirectory() as folder:
        if (source / "foreread.sqlite").exists():
            shutil.copytree(source, folder, dirs_exist_ok=True)
        else:
            Workspace(folder).import_(source)
        readers = [reader.name for reader in Workspace(folder).readers()]
        command = [sys.executable, "-m", "foreread", "--workspace", folder]
        server = subprocess.Popen(
            [*command, "serve", "--port", "0"], stderr=subprocess.PIPE, encoding="utf-8"
        )
        try:
            assert server.stderr
            port = int(server.stderr.readline().split()[3].rpartition(":")[2])
            while ask(http.client.HTTPConnection("127.0.0.1", port), "/", readers[0]) == 503:
                time.sleep(1)
            load(port, readers, PAGES, 1, lasting(2))
            columns = {"1 client": load(port, readers, PAGES, 1, lasting(seconds / 3))}
            columns[f"{clients} clients"] = load(port, readers, PAGES, clients, lasting(seconds))
            heaviest = load(port, readers, HEAVIEST, clients, lasting(seconds / 2))
            columns[f"{clients} clients, lists only"] = heaviest
            returning = load(port, readers[:clients], PAGES, clients, lasting(seconds / 2))
            columns[f"{clients} clients, returning"] = returning
            if importing:
                print("Importing, and waiting for the server to learn from it.", file=sys.stderr)
                columns["During an import"] = during_import(command, importing, clients, port, readers)
        finally:
            server.terminate()
            server.wait()
    print_table("Response times", rows(columns))


def during_import(command: list[str], data_set: Path, clients: int, port: int, readers: list[str]) -> Timings:
    """From the start of the import until the server has learned from it, which a new reader's tree shows."""

    def import_and_wait() -> None:
        subprocess.run([*command, "import", data_set], check=True, capture_output=True)
        newest = quote(Workspace(command[-1]).readers()[-1].name, safe="")
        connection = http.client.HTTPConnection("127.0.0.1", port)
        while True:
            connection.request("GET", f"/api/profile?reader={newest}")
            if json.load(connection.getresponse())["papers"]:
                return
            time.sleep(1)

    with ThreadPoolExecutor(1) as pool:
        importing = pool.submit(import_and_wait)
        timings = load(port, readers, PAGES, clients, lambda: not importing.done())
        importing.result()
    return timings


if __name__ == "__main__":
    main()
