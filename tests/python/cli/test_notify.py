"""`fieldpact notify`, from manifests to a local server."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from chat_server import TOKEN, ChatServer
from fieldpact.cli.main import main
from local_server import Reply
from projects import manifest, meta, write


def shop(operator):
    orders = f"select id, amount {operator} 0 as paid from {{{{ source('shop', 'payments') }}}}"
    readers = (("revenue", "finance", "paid"), ("churn", "growth", "paid"), ("ids", "ops", "id"))
    return manifest(
        {"orders": orders},
        sources=["shop.payments"],
        yaml={"orders": meta(version="1.0.0", owners={"semantic": "finance"})},
        exposures={
            name: {"depends_on": ["orders"], "owner": {"name": owner}}
            | meta(fields={"orders": [column]})
            for name, owner, column in readers
        },
    )


@pytest.fixture
def chat(monkeypatch):
    with ChatServer(monkeypatch) as server:
        yield server


@pytest.fixture
def notify(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(channels, *options, operator=">="):
        write(Path("base"), shop(">"))
        write(Path("head"), shop(operator))
        Path("chat.yml").write_text(json.dumps({"chat": channels}))
        result = CliRunner().invoke(main, ["notify", "base", "head", "--config=chat.yml", *options])
        assert TOKEN not in result.stdout + result.stderr
        return result

    return run


def outcomes(result):
    return {each["owner"]: each["status"] for each in json.loads(result.stdout)["deliveries"]}


def test_a_failure_is_exit_2_and_a_rerun_mends_it(chat, notify):
    chat.fail(Reply({"errcode": 93000, "errmsg": TOKEN}))
    options = ("--format=json", "--link=https://example.com/pull/7")
    first = notify([chat.keys("wecom")], *options)
    assert (first.exit_code, outcomes(first)) == (2, {"finance": "failed", "growth": "sent"})
    assert "93000" in first.stderr
    again = notify([chat.keys("wecom")], *options)
    assert (again.exit_code, outcomes(again)) == (0, {"finance": "sent", "growth": "already-sent"})
    assert all(part in chat.shown() for part in ("Blocked", "`revenue`", "pull/7"))


def test_a_dry_run_leaves_no_trace_and_names_the_unserved(chat, notify):
    result = notify([chat.keys("slack", owners="finance")], "--dry-run")
    assert (result.exit_code, chat.requests, Path(".fieldpact").exists()) == (0, [], False)
    assert "Consumer `revenue` reads `orders.paid`" in result.stdout
    assert "no channel serves `growth`" in result.stderr


def test_no_change_tells_nobody(notify):
    result = notify([], operator=">")
    assert (result.exit_code, result.stdout) == (0, "Nobody is to be told.\n")


@pytest.mark.parametrize(
    ("channels", "options", "said"),
    [
        ([], [], "has no `chat` channel"),
        ([], ["--link", "https://example.com/><!here"], "--link"),
        ([{"service": "slack", "url_env": f"https://example.com/{TOKEN}"}], [], "variable's name"),
        ([{"service": "slack", "url": f"https://example.com/{TOKEN}"}], [], "`url_env`"),
        ([{"service": "irc", "url_env": "A"}], [], "Choose from"),
        ([{"service": "slack", "url_env": "A", "secret_env": "B"}], [], "no signing secret"),
        ([{"service": "slack", "url_env": "A", "owners": []}], [], "catch-all"),
        ([{"service": "wecom", "url_env": "A", "mentions": {"a": "@all"}}], [], "member IDs"),
    ],
)
def test_bad_input(notify, channels, options, said):
    result = notify(channels, *options)
    assert result.exit_code == 2
    assert said in result.stderr
