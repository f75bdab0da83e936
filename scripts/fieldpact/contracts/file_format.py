"""`delivery.format`: how a supplier's files are written."""

from fieldpact.contracts.section import Section, Text


class FileFormat(Section):
    encoding: Text = "utf-8"
