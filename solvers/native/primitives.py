"""Operations that kernels use and that have a native form of their own."""

from modeling.constraints.flat import Ints


def read_afresh(cells: Ints, index: int) -> int:
    """Read a cell that another thread may write."""
    return int(cells[index])
