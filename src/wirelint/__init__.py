"""A type checker for workflow files."""

from wirelint.api import check
from wirelint.model.findings import Finding, Position, Related
from wirelint.project.disk import SetupError

__all__ = ["Finding", "Position", "Related", "SetupError", "check"]
__version__ = "0.1.0"
