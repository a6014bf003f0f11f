"""What the `foldwise` command does, short of starting the dashboard."""

from cvcore.command.check import check
from cvcore.command.options import CommandOptions, spec_to_open
from cvcore.command.output import printable

__all__ = ["CommandOptions", "check", "printable", "spec_to_open"]
