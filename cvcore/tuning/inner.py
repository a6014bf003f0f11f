from cvcore.models.inner_folds import InnerFolds

__all__ = ["InnerFolds"]
