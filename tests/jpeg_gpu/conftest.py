"""Keeps the JPEG tests away from the user's files, and from the user's profile."""

import pytest


@pytest.fixture(autouse=True)
def _in_folders_of_its_own(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
