import json
from datetime import date, datetime, timezone

import pytest
from markdown_it import MarkdownIt
from rdflib import Graph

from fieldpact.intake.model import GATES, Batch, Fault, GateResult, Inspection, Sample
from fieldpact.report.delivery_report import as_json, as_markdown, as_text
from fieldpact.report.dqv import acceptance_record

AT = datetime(2026, 3, 5, 2, tzinfo=timezone.utc)
MARKUP = "<img src=x> [a](b) | `\n# @all \x1b[2J"


def inspection(text="x", value="123 "):
    fault = Fault("hold", f"six {text}", text, text, 1234, (Sample(text, 17, value),), text)
    gates = tuple(GateResult(gate, (fault,) * (gate == "types"), text) for gate in GATES)
    batch = Batch(text, date(2026, 3, 4), 2, AT)
    return Inspection("s.t", text, "1.0.0", batch, {text: "ab" * 32}, 5000, gates)


@pytest.mark.parametrize("render", [as_text, as_markdown])
def test_the_supplier_is_told_all_and_sees_a_stray_space(render):
    report = render(inspection())
    for fact in ("Held: s.t for 2026-03-04", "5 types", "six x", "1,234", "17", "'123␣'"):
        assert fact in report


def test_a_suppliers_text_stays_text():
    def tags(each):
        tokens = MarkdownIt().enable("table").parse(as_markdown(each))
        inline = {child.type for token in tokens for child in token.children or ()}
        return [token.type for token in tokens], inline

    assert tags(inspection(MARKUP, MARKUP)) == tags(inspection())
    assert "\x1b" not in as_text(inspection(MARKUP, MARKUP))


def test_json_has_each_gate_and_its_faults():
    report = json.loads(as_json(inspection()))
    assert (report["schema_version"], report["verdict"]) == (1, "held")
    assert [gate["gate"] for gate in report["gates"]] == list(GATES)
    assert report["gates"][4]["faults"][0]["samples"] == [
        {"file": "x", "line": 17, "value": "123 "}
    ]


@pytest.mark.filterwarnings("ignore::DeprecationWarning:rdflib")
def test_an_rdf_library_reads_the_record_in_dqv_terms():
    record = acceptance_record(inspection(MARKUP), "@acme/finance", AT, "a holiday")
    graph = Graph().parse(data=record, format="json-ld")
    found = graph.query(
        """prefix dqv: <http://www.w3.org/ns/dqv#> prefix oa: <http://www.w3.org/ns/oa#>
        select ?metric ?value ?who ?at ?outcome ?why where {
          ?batch dqv:hasQualityMeasurement [ a dqv:QualityMeasurement; dqv:computedOn ?batch;
                   dqv:value ?value; dqv:isMeasurementOf [ a dqv:Metric; skos:prefLabel ?metric;
                   dqv:inDimension [ a dqv:Dimension ] ] ];
                 dqv:hasQualityAnnotation ?note .
          ?note a dqv:QualityCertificate; oa:hasTarget ?batch; prov:generatedAtTime ?at;
                oa:motivatedBy dqv:qualityAssessment; prov:wasAttributedTo [ rdfs:label ?who ];
                oa:hasBody [ rdf:value ?outcome; rdfs:comment ?why ] }"""
    )
    rows = [tuple(term.toPython() for term in row) for row in found]
    assert dict(row[:2] for row in rows) == dict.fromkeys(GATES, "pass") | {
        "types": "hold",
        "rows": 5000,
    }
    assert {row[2:] for row in rows} == {("@acme/finance", AT, "released", "a holiday")}
