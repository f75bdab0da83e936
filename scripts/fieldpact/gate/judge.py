"""Runs every rule on a comparison and gives the verdict."""

import json
from hashlib import sha256

from fieldpact.gate.model import Context, Level, Report, Verdict
from fieldpact.gate.rules import RULES
from fieldpact.gate.score import scores
from fieldpact.impact.model import Change

FINGERPRINT_DIGITS = 12


def judge(context: Context) -> Report:
    findings = [finding for rule in RULES for finding in rule.check(context)]
    findings.sort(key=lambda finding: list(Level).index(finding.level))
    levels = {finding.level for finding in findings}
    verdict: Verdict = (
        "block" if Level.BLOCK in levels else "review" if Level.REVIEW in levels else "pass"
    )
    comparison = context.comparison
    return Report(verdict, fingerprint(comparison.changes), findings, comparison, scores(context))


def fingerprint(changes: list[Change]) -> str:
    essences = sorted((c.model, c.column or "", c.kind, c.essence) for c in changes)
    return sha256(json.dumps(essences).encode()).hexdigest()[:FINGERPRINT_DIGITS]
