"""A type checker for workflow files."""

from wirelint.api import check
from wirelint.model.findings import Finding, Fix, Position, Related, TextEdit
from wirelint.project.disk import SetupError

__all__ = ["Finding", "Fix", "Position", "Related", "SetupError", "TextEdit", "check"]
__version__ = "0.1.0"
