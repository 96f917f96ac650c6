#!/usr/bin/env bash
# The image's own Python may be too old for stepmark, so uv finds or fetches one that is not.
set -euo pipefail
cd "$(dirname "$0")"
[ -f requirements.txt ] || cd /autograder/source

python3 -m pip --version || { apt-get update && apt-get install -y python3-pip; }
python3 -m pip install --target tools uv
tools/bin/uv venv --python "$(cat python-version)" venv
tools/bin/uv pip install --python venv --compile-bytecode --requirements requirements.txt
PYTHONPATH=lib venv/bin/python -c "import stepmark.grading.autograder"
