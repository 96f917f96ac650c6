import json
import os
import subprocess
import sys

from classroom import SAMPLE, row
from stepmark.tables import csv_bytes

ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def test_chinese_ids_and_paths_in_an_ascii_locale(tmp_path, assignment):
    def stepmark(words):
        command = [sys.executable, "-m", "stepmark", *words.split()]
        done = subprocess.run(command, cwd=tmp_path, env=os.environ | ASCII, capture_output=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.decode()

    assignment(f'language = "zh"\n{SAMPLE}', "作业.toml")
    (tmp_path / "名单.csv").write_bytes("学号,姓名\n甲一,示例学生".encode())
    (tmp_path / "答案.csv").write_bytes(csv_bytes(zip(*row("甲一").items(), strict=True)))
    assert "一班" in stepmark("generate 作业.toml --roster 名单.csv --out 一班 --format html")
    (result,) = json.loads(stepmark("grade 一班 答案.csv --json"))["students"]
    assert (result["student"], result["score"]) == ("甲一", "14")
    assert (tmp_path / "一班" / "results" / "feedback" / "甲一.html").exists()
