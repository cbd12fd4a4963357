"""Runs the tggsolve on PATH in a temporary directory."""

import json
import subprocess

import pytest


class Command:
    def __init__(self, directory):
        self.directory = directory

    def run_process(self, *arguments, stdin=""):
        return subprocess.run(
            ["tggsolve", *arguments], cwd=self.directory, input=stdin, capture_output=True, text=True, check=False
        )

    def read_output(self, *arguments, stdin="", expected_status=0):
        process = self.run_process(*arguments, stdin=stdin)
        assert process.returncode == expected_status, process.stderr
        return process.stdout

    def read_json(self, *arguments, **options):
        return json.loads(self.read_output(*arguments, "--format", "json", **options))


@pytest.fixture
def tggsolve(tmp_path):
    return Command(tmp_path)
