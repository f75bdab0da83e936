"""An edit to fieldpact.yml, as a change that can be signed."""

import msgspec

from fieldpact.contracts.config import FILE_NAME, Config
from fieldpact.impact.edited_terms import edited_terms
from fieldpact.impact.model import Change


def policy_changes(base: Config, head: Config) -> list[Change]:
    was, now = (msgspec.to_builtins(each) for each in (base, head))
    for terms in (was, now):
        terms["policy"] = terms.get("policy") or None
    return list(edited_terms("policy-changed", FILE_NAME, None, was, now, []))
