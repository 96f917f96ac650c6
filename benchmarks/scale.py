"""How `generate` grows with the class, up to 10,000 PDFs."""

import shutil

from measuring import Row, command_and_workers
from sheets import generate


def rows(scratch):
    for form in ("html", "pdf"):
        small, megabytes = generate(form, 1000, scratch, timed=command_and_workers)
        yield Row(f"`generate`, 1,000 as {form}", small, megabytes=megabytes)
        large, megabytes = generate(form, 10_000, scratch, timed=command_and_workers)
        target = f"1 GB; 12 times the 1,000 (it is {large / small:.1f})"
        yield Row(f"`generate`, 10,000 as {form}", large, target=target, megabytes=megabytes)
        shutil.rmtree(scratch / f"{form}-10000-0")
