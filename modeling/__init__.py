"""What a problem means: specs, their expressions, and the models that they describe."""

from typing import TYPE_CHECKING

from modeling.exports import on_demand

if TYPE_CHECKING:
    from modeling.errors import SpecError, SpecWarning
    from modeling.loading.models import load, loads

__all__ = ["SpecError", "SpecWarning", "load", "loads"]

if not TYPE_CHECKING:
    __getattr__ = on_demand(
        __name__,
        {
            "SpecError": "modeling.errors",
            "SpecWarning": "modeling.errors",
            "load": "modeling.loading.models",
            "loads": "modeling.loading.models",
        },
    )
