import os
import subprocess
import sys

OTHER_FRACTIONS = os.environ | {"SYMPY_GROUND_TYPES": "python"}


def run(script):
    command = [sys.executable, "-c", f"import sys, stepmark; {script}"]
    return subprocess.run(command, env=OTHER_FRACTIONS, capture_output=True, encoding="utf-8")


def test_fractions_alone_do_not_load_sympy():
    assert run("str(stepmark.solve('line-fit')); print('sympy' in sys.modules)").stdout == "False\n"


def test_sympy_is_given_our_fractions():
    assert run("print(stepmark.check_answer('w/2 + w', '3/2*w').status)").stdout == "correct\n"


def test_a_sympy_that_has_other_fractions_already_is_refused():
    ran = run("import sympy; stepmark.check_answer('w/2 + w', '3/2*w')")
    assert "set SYMPY_GROUND_TYPES=gmpy" in ran.stderr
