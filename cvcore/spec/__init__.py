"""Everything that a person chose, as one value, and its JSON form."""

from cvcore.spec.encoding import STORABLE, Storable, decoded, encoded, model_keywords
from cvcore.spec.spec import Spec

__all__ = ["STORABLE", "Spec", "Storable", "decoded", "encoded", "model_keywords"]
