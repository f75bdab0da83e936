from datetime import date

import pytest

from fieldpact.contracts.read import read_contracts
from fieldpact.errors import UserError
from projects import meta, project


def shop(model=None, column=None, exposure=None):
    yaml = {"orders": (model or {}) | {"columns": {"Paid": column or {}, "id": {}}}}
    exposures = {"board": {"depends_on": ["orders"]} | (exposure or {})}
    return project({"orders": "select 1"}, yaml=yaml, exposures=exposures)


def refusal(**parts):
    with pytest.raises(UserError) as caught:
        read_contracts(shop(**parts))
    return caught.value.what


def test_a_contract_is_read_at_every_level():
    contracts = read_contracts(
        shop(
            meta(version="2.10.0", freshness_sla="2 Hours", owners={"semantic": "@acme/data"}),
            meta(
                negative_examples=[{"case": "refunded", "when": "refunded"}, {"case": "prose"}],
                allowed_transitions=[{"from": None, "to": True}],
                deprecated={"remove_after": "2027-03-31"},
                owners={"semantic": ["@acme/pay"]},
            ),
            meta(criticality="high", fields={"orders": ["Paid"]}, requires={"orders": "2.10"}),
        )
    )
    orders, board = contracts.datasets["orders"], contracts.consumers["board"]
    assert orders.dataset.version == "2.10.0"
    paid = orders.column("PAID")
    assert [(e.when, e.value) for e in paid.negative_examples] == [("refunded", True), (None, True)]
    assert paid.deprecated.remove_after == date(2027, 3, 31)
    assert orders.semantic_owners("paid") == ["@acme/pay"]
    assert orders.semantic_owners("id") == ["@acme/data"]
    assert (board.fields, board.requires) == ({"orders": ["Paid"]}, {"orders": "==2.10"})


def test_the_meta_of_other_tools_is_left_alone():
    contracts = read_contracts(shop({"meta": {"field_path": "a.b", "owner": "x"}}))
    assert (contracts.datasets, contracts.consumers) == ({}, {})


def test_elementarys_referenced_columns_are_fields():
    entries = [{"column_name": "Paid", "node": "ref('orders')"}, {"column_name": "id"}]
    contracts = read_contracts(shop(exposure={"meta": {"referenced_columns": entries}}))
    assert contracts.consumers["board"].fields == {"orders": ["Paid", "id"]}


@pytest.mark.parametrize(
    ("level", "keys", "message"),
    [
        ("model", meta(verison="1.0.0"), "`fieldpact.verison`. Did you mean `version`?"),
        ("model", meta(version=2.10), "YAML reads 2.10 as 2.1"),
        ("model", meta(version="latest"), "which is no version"),
        ("model", meta(freshness_sla="soon"), 'a duration such as "15 minutes"'),
        ("model", {"meta": {"fieldpacts": {}}}, "Did you mean `fieldpact`?"),
        ("model", {"meta": {"fieldpact": ["version"]}}, "Expected `mapping`, got `list`"),
        ("model", {"config": {"fieldpact": {}}}, "`fieldpact` is outside `meta`"),
        ("column", {"config": {"fieldpact": {}}}, "`Paid.fieldpact` is outside `meta`"),
        ("column", meta(negative_examples=[{"wen": "x"}]), "[0].wen`. Did you mean `when`?"),
        ("column", meta(negative_examples=[{"value": 1}]), "needs `case`, `when` or both"),
        ("column", meta(positive_examples=[{"case": "a", "when": " "}]), "Fill it in"),
        ("column", meta(allowed_transitions=[{"form": 1, "to": 2}]), "Did you mean `from`?"),
        ("column", meta(deprecated={"remove_after": "31/03/2027"}), "write it as 2027-03-31"),
        ("column", meta(required="yes"), '`Paid.fieldpact.required` cannot be "yes"'),
        ("exposure", {"config": {"fieldpact": {}}}, "is outside `meta`"),
        ("exposure", meta(criticality="High"), "Choose from low, medium, high"),
        ("exposure", meta(fields={"order": ["id"]}), "Did you mean `orders`?"),
        ("exposure", meta(requires={"orders": "^2"}), "no version range"),
        ("exposure", meta(query="report"), "which is no analysis"),
    ],
)
def test_a_mistake_is_reported_once_with_its_place_and_cure(level, keys, message):
    what = refusal(**{level: keys})
    place = "exposure board (models/exposures.yml)" if level == "exposure" else "model orders (mod"
    assert what.startswith(place)
    assert message in what


def test_all_mistakes_are_listed_together():
    what = refusal(model=meta(grian="x"), column=meta(patern="x"))
    assert "2 mistakes" in what and "`grain`" in what and "`pattern`" in what


def test_a_lenient_read_keeps_what_is_valid():
    broken = shop(meta(version="1.0.0", grian="x"), meta(negative_examples=[7, {"case": "a"}]))
    orders = read_contracts(broken, strict=False).datasets["orders"]
    assert orders.dataset.version == "1.0.0"
    assert [example.case for example in orders.column("Paid").negative_examples] == ["a"]
