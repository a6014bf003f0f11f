"""A result as a Python script. Each module writes one part of it."""

from cvcore.export.script.assemble import script_files, script_zip, to_script

__all__ = ["script_files", "script_zip", "to_script"]
