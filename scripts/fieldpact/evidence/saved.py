"""The JSON of `compare`, read back."""

from pathlib import Path

import msgspec

from fieldpact.artifacts.json_documents import read_bytes
from fieldpact.errors import UserError
from fieldpact.evidence.model import Evidence

READABLE_VERSION = 1
MAX_BYTES = 64 << 20
_REMEDY = "write it again with `fieldpact compare BASE HEAD --format json`."


class _Versioned(msgspec.Struct):
    schema_version: int
    tables: msgspec.Raw  # the JSON of other commands has none


def read_evidence(path: Path) -> Evidence:
    content = read_bytes(path, "check the path, or compare less with --select.", MAX_BYTES)
    try:
        text = content.decode("utf-8-sig")
        if msgspec.json.decode(text, type=_Versioned).schema_version > READABLE_VERSION:
            raise UserError(f"{path} is from a newer fieldpact.", remedy="upgrade fieldpact.")
        return msgspec.json.decode(text, type=Evidence)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise UserError(
            f"{path} is not the UTF-8 JSON of `fieldpact compare`.", why=f"{error}.", remedy=_REMEDY
        ) from None


def require_same_change(evidence: Evidence, fingerprint: str) -> None:
    if evidence.fingerprint != fingerprint:
        raise UserError(
            "the evidence is about another change.",
            why=f"It was gathered for {evidence.fingerprint}, and this change is {fingerprint}.",
            remedy=_REMEDY,
        )
