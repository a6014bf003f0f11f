"""A result as a Python script. Each module writes one part of it."""

from cvcore.export.script.assemble import SCRIPT_NAME, Script, script_files, to_script, write_script

__all__ = ["SCRIPT_NAME", "Script", "script_files", "to_script", "write_script"]
