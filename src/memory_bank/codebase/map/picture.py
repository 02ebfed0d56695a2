"""All that was measured, for the map's five files to draw on."""

from typing import NamedTuple

from memory_bank.codebase.manifests.model import Manifest
from memory_bank.codebase.map.churn import History
from memory_bank.codebase.map.graph import Graph
from memory_bank.codebase.map.survey import Survey
from memory_bank.codebase.reports import Reports


class Picture(NamedTuple):
    survey: Survey
    manifests: list[Manifest]
    graph: Graph
    history: History
    reports: Reports
    metrics: list[str]  # lines about the project's own metrics.sh

    def manifests_in_focus(self) -> list[Manifest]:
        """Those inside the mapped folder or, if it has none, those above it."""
        focus = self.survey.focus
        inside = [manifest for manifest in self.manifests if manifest.path.startswith(focus)]
        return inside or [
            manifest
            for manifest in self.manifests
            if manifest.is_at_top or focus.startswith(f"{manifest.folder}/")
        ]
