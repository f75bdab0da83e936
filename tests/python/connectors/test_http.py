"""Retries and waits."""

import time

import pytest

from fieldpact.connectors.http import Http, MayHaveArrived
from fieldpact.errors import UserError
from local_server import HANG_UP, LocalServer, Reply


@pytest.fixture
def server():
    with LocalServer() as running:
        yield running


@pytest.mark.parametrize(
    ("throttle", "seconds"),
    [
        (Reply("", 429, {"Retry-After": 7}), 7),
        (Reply("", 403, {"Retry-After": 7}), 7),
        (Reply("", 403, {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": 1030}), 31),
        (Reply("", 429, {"RateLimit-Remaining": 0, "RateLimit-Reset": 1030}), 31),
        (Reply({"message": "You have exceeded a secondary rate limit."}, 403), 60),
    ],
)
def test_a_throttled_post_waits_as_asked(server, waits, monkeypatch, throttle, seconds):
    monkeypatch.setattr(time, "time", lambda: 1000)
    server.fail(throttle)
    assert Http("the host").send("POST", server.url, {}).status_code == 200
    assert waits == [seconds]


def test_a_long_throttle_is_not_waited_for(server, waits):
    server.fail(Reply("", 429, {"Retry-After": 3600}))
    with pytest.raises(UserError, match="3600 s"):
        Http("the host").send("GET", server.url)
    assert waits == []


@pytest.mark.parametrize("fault", [Reply("", 503), HANG_UP], ids=["503", "hang-up"])
def test_retries_are_bounded_and_never_repeat_a_post(server, waits, fault):
    server.fail(fault, times=9)
    with pytest.raises(UserError) as raised:
        Http("the host").send("GET", f"{server.url}/secret-path")
    assert (waits, len(server.requests)) == ([1, 2, 4], 4)
    assert "secret-path" not in str(raised.value)
    with pytest.raises(MayHaveArrived):
        Http("the host").send("POST", server.url, {})
    assert len(server.requests) == 5
