"""One job, timed through the API or as the command that stands for it."""

import subprocess
import sys
from typing import Any, NamedTuple

from measuring import seconds

import stepmark

_COMMANDS = {"list_exercises": ["list"], "personal_cards": ["cards", "--personal"]}


class Call(NamedTuple):
    function: str
    arguments: tuple[Any, ...]
    options: dict[str, Any]

    def by_api(self):
        """Seconds, or None if the job is refused."""
        function = getattr(stepmark, self.function)
        try:
            return seconds(lambda: function(*self.arguments, **self.options))
        except stepmark.InputError:
            return None

    def by_command(self):
        words = [*_COMMANDS.get(self.function, [self.function]), *self.arguments]
        for name, value in self.options.items():
            if name == "names":
                words += value
            elif name == "formats":
                words += ["--format", ",".join(value)]
            else:
                words += [f"--{name}"] if value is True else [f"--{name}", value]
        line, ran = [sys.executable, "-m", "stepmark", *map(str, words)], []
        taken = seconds(lambda: ran.append(subprocess.run(line, capture_output=True)))
        if ran[0].returncode and not ran[0].stderr.startswith(b"Error: "):
            raise SystemExit(ran[0].stderr.decode())
        return None if ran[0].returncode else taken


def call(function, *arguments, **options):
    return Call(function, arguments, options)


def shown(taken):
    return "refused" if taken is None else f"{taken:.2f}"
