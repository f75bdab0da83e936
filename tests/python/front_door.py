"""A source with its zones, driven through the `fieldpact` command in this process."""

import json
from dataclasses import dataclass
from pathlib import Path

import duckdb
from click.testing import CliRunner

from fieldpact.cli.main import main
from projects import manifest, meta, write

SOURCE = "pos.sales"
HEADER = "id,day,status,amount"
SIGNED = ("--by", "ops", "--reason", "agreed with finance")


def day(number):
    return f"2026-03-{number:02}"


@dataclass
class Door:
    folder: Path

    @property
    def zones(self):
        return self.folder / "zones"

    def contract(self, **delivery):
        columns = {
            "id": {"data_type": "varchar"},
            "day": {"data_type": "date"},
            "status": meta(allowed_values=["done", "void"]),
            "amount": {"data_type": "decimal(10,2)"},
        }
        source = meta(key="id", time_field="day", delivery=delivery)
        source["columns"] = {name: {"name": name, **keys} for name, keys in columns.items()}
        write(self.folder / "target", manifest({}, sources=[SOURCE], yaml={SOURCE: source}))
        return self

    def file(self, date, *ids, header=HEADER, rest="done,1.50"):
        path = self.folder / f"{date}-{'-'.join(ids)}.csv"
        path.write_text("".join([f"{header}\n", *(f"{i},{day(date)},{rest}\n" for i in ids)]))
        return path

    def run(self, *arguments):
        words = [*map(str, arguments), "--zones", str(self.zones)]
        if {"accept", "release", "overdue"} & {*words[:2]}:
            words += ["--artifacts", str(self.folder / "target")]
        return CliRunner().invoke(main, words)

    def accept(self, path, date, *flags):
        return self.run("accept", SOURCE, path, "--data-date", day(date), *flags)

    def send(self, date, *ids, flags=(), exits=0, **shape):
        done = self.accept(self.file(date, *ids, **shape), date, *flags)
        assert done.exit_code == exits, done.output
        return done

    def hold(self, date, *ids, flags=()):
        shape = {"header": f"{HEADER},note", "rest": "done,1.50,new"}
        return self.send(date, *ids, flags=flags, exits=1, **shape)

    def decide(self, action, date, *flags):
        return self.run("deliveries", action, SOURCE, day(date), *SIGNED, *flags)

    def entries(self):
        return json.loads(self.run("deliveries", "--format", "json").stdout)["deliveries"]

    def states(self):
        return [entry["state"] for entry in self.entries()]

    def files(self):
        return sorted(map(str, self.zones.glob(f"published/{SOURCE}/*.parquet")))

    def ids(self):
        if not (files := self.files()):
            return ""
        return "".join(row[0] for row in duckdb.read_parquet(files).order("id").fetchall())
