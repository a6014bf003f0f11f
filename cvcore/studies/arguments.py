from cvcore.errors import check_made_by
from cvcore.scoring.result import check_result

__all__ = ["check_made_by", "check_result"]
