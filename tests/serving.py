"""A real server on a free loopback port, and its class's links."""

import csv
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace


def links_in(folder):
    with (folder.record / "links.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row["link"] for row in csv.DictReader(file)}


@contextmanager
def serving(folder=None, port=0):
    """It is killed at the end, with no chance to tidy up."""
    words = [sys.executable, "-m", "stepmark", "serve", "--port", str(port)]
    if folder:
        words.append(folder.root)
    with subprocess.Popen(words, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            url = process.stdout.readline().split()[-1]
            teacher = folder and process.stdout.readline().split()[-1]
            port = int(url.rstrip("/").rpartition(":")[2])
            links = folder and links_in(folder)
            yield SimpleNamespace(url=url, port=port, teacher=teacher, links=links)
        finally:
            process.kill()
