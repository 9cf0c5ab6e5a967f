"""The command as a function, which spares each test the loading of the model."""

import pytest

from cli.commands import Ran
from elocute.cli import main


@pytest.fixture
def elocute(monkeypatch, capsys):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.delenv("FORCE_COLOR", raising=False)

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["elocute", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return Ran(stop.value.code, *capsys.readouterr())

    return run
