"""What-if, the places of a retype, the score and the selector."""

import duckdb
import pytest

from comparisons import compared, flagged
from fieldpact.contracts.read import read_contracts
from fieldpact.errors import UserError
from fieldpact.impact.model import Proposal
from fieldpact.impact.what_if import what_if
from projects import meta, project

STG = "select id, cast(code as varchar) as code, note from {{ source('raw', 'items') }}"
MODELS = {
    "stg": STG,
    "wide": "select * from {{ ref('stg') }}",
    "by_code": "select code, count(*) as n from {{ ref('wide') }} group by 1",
    "notes": "select id, note from {{ ref('wide') }}",
    "below_notes": "select note from {{ ref('notes') }}",
}


def shop(models=MODELS, **parts):
    catalog = {"raw.items": {"id": "integer", "code": "varchar", "note": "varchar"}}
    return project(models, sources=["raw.items"], catalog=catalog, **parts)


def asked(*proposal, loaded=None):
    loaded = loaded or shop()
    return what_if(loaded, read_contracts(loaded), [Proposal(*proposal)])


def test_a_new_value_reaches_its_readers_and_clears_the_rest():
    result = asked("STG.Code")
    assert flagged(result) == {"stg.code", "wide.code", "by_code.code", "by_code.*"}
    grouping = next(i for i in result.impacts if (i.model, i.column) == ("by_code", None))
    assert (grouping.usage, grouping.distance) == ("group", 2)
    assert grouping.path == ["stg.code", "wide.code", "by_code"]
    assert (result.rebuild, result.cleared) == (["by_code", "stg", "wide"], 2)


@pytest.mark.parametrize("proposal", [("drop",), ("rename", "sku")])
def test_a_lost_name_stops_only_the_models_that_use_it(proposal):
    effects = {(i.model, i.column): i.effect for i in asked("stg.code", *proposal).impacts}
    assert effects == {("wide", "code"): "breaks", ("by_code", None): "breaks"}


def test_a_source_column_and_a_whole_model_can_be_named():
    assert "below_notes.note" in flagged(asked("raw.items.note"))
    assert flagged(asked("notes")) == {"notes.*", "below_notes.*"}


@pytest.mark.parametrize(
    ("proposal", "words"),
    [
        (("stg.cdoe",), "Did you mean `code`?"),
        (("sgt.code",), "Did you mean `stg`?"),
        (("items.code",), "Did you mean `raw.items`?"),
        (("stg.code", "rename", "note"), "already has a column"),
        (("stg.code", "retype", "not a type!"), "is no type"),
        (("stg", "retype", "int"), "only a column"),
    ],
)
def test_a_proposal_that_makes_no_sense_is_explained(proposal, words):
    with pytest.raises(UserError) as refusal:
        asked(*proposal)
    assert words in str(refusal.value)


USES = {
    "select substr(code, 1, 2) as x from T": "function",
    "select upper(code) as x from T": "function",
    "select code || '!' as x from T": "function",
    "select case when code like '1%' then 1 else 0 end as x from T": "case",
    "select id from T where code like '1%'": "like",
    "select id from T where code > '10'": "where",
    "select id from T where code in ('1', '2', '3')": "where",
    "select id from T where code = 'n/a'": "where",
    "select id from T where code < note": "where",
    "select code, count(*) as n from T group by 1 order by 1": "order",
    "with c as (select code as k from T) select k from c": "select",
    "select max(code) as x from T": "function",
}


@pytest.mark.parametrize(("sql", "usage"), USES.items())
def test_a_place_breaks_exactly_when_duckdb_refuses_it(sql, usage):
    loaded = shop(analyses={"report": sql.replace("T", "{{ ref('wide') }}")})
    loaded.nodes["wide"].catalog = loaded.nodes["raw.items"].catalog
    places = asked("stg.code", "retype", "decimal(10,2)", loaded=loaded).places
    (place,) = [each for each in places if each.model == "report"]
    table = "(select 1 as id, 12.5::decimal(10,2) as code, '12' as note)"
    try:
        duckdb.execute(sql.replace("T", table)).fetchall()
        refused = False
    except duckdb.Error:
        refused = True
    assert (place.usage, place.breaks) == (usage, refused)


def test_a_retype_that_stops_a_model_stops_its_readers_unless_it_is_mended_too():
    models = {
        "stg": STG,
        "cut": "select substr(code, 1, 2) as prefix from {{ ref('stg') }}",
        "after": "select * from {{ ref('cut') }}",
    }
    retyped = models | {"stg": STG.replace("varchar", "int")}
    broken = compared(shop(models), shop(retyped))
    assert [change.kind for change in broken.changes] == ["retyped"]
    assert {i.model for i in broken.impacts if i.effect == "breaks"} == {"cut", "after"}
    mended = retyped | {"cut": models["cut"].replace("(code", "(cast(code as varchar)")}
    assert all(i.effect != "breaks" for i in compared(shop(models), shop(mended)).impacts)


def test_a_consumer_is_reached_by_its_query_or_fields_and_a_typo_does_not_hide_it():
    def exposure(**terms):
        return {"depends_on": ["wide"], **meta(**terms)}

    loaded = shop(
        analyses={
            "a": "select id from {{ ref('wide') }} where code = '1'",
            "b": "select id from {{ ref('wide') }}",
        },
        exposures={
            "filters": exposure(query="a"),
            "neighbour": exposure(query="b"),
            "names_it": exposure(fields={"wide": ["CODE"]}),
            "names_another": exposure(fields={"wide": ["note"]}),
            "mistypes": exposure(fields={"wide": ["cod"]}),
            "reads_all": exposure(),
        },
    )
    result = asked("stg.code", loaded=loaded)
    usages = {hit.name: hit.usage for hit in result.consumers}
    assert usages == {
        "filters": "where",
        **dict.fromkeys(("names_it", "mistypes", "reads_all"), "select"),
    }
    assert "Did you mean `code`?" in result.notes[0]


def test_a_lost_name_breaks_a_reader_that_also_joins_a_table_of_unknown_columns():
    joined = "select s.code from {{ ref('stg') }} s, {{ source('raw', 'other') }} o"
    loaded = project({"stg": STG, "joined": joined}, sources=["raw.items", "raw.other"])
    [impact] = asked("stg.code", "drop", loaded=loaded).impacts
    assert (impact.model, impact.effect, impact.confidence) == ("joined", "breaks", "high")
