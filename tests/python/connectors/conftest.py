import pytest

from code_hosts import GitHub, GitLab
from comment_runs import CommentRuns


@pytest.fixture
def waits(monkeypatch):
    """The seconds that the HTTP client would have slept."""
    seconds = []
    monkeypatch.setattr("fieldpact.connectors.http.sleep", seconds.append)
    return seconds


@pytest.fixture(params=[GitHub, GitLab])
def host(request):
    with request.param() as server:
        yield server


@pytest.fixture
def run(host, tmp_path, waits):
    return CommentRuns(host, tmp_path)
