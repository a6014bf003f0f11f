"""What a reviewer asks for, as data: the methods, the data, and the performance in the field's own terms."""

from cvcore.export.appendix.build import appendix_sections
from cvcore.export.appendix.section import Section

__all__ = ["Section", "appendix_sections"]
