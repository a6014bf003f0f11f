"""The fold board. Each panel is a module."""

from cvcore.charts.board.assemble import PANELS, View, fold_board

__all__ = ["PANELS", "View", "fold_board"]
