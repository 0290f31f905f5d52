"""Runs `sidelong` in this process."""

import json

from click.testing import CliRunner

from app import main


def run(*arguments, exits=0, **options):
    result = CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False, **options)
    assert result.exit_code == exits, result.output
    return result


def json_lines(*arguments, exits=0):
    return [json.loads(line) for line in run(*arguments, "--json", exits=exits).stdout.splitlines()]
