"""What a problem means: specs, their expressions, and the models that they describe."""

from typing import TYPE_CHECKING

from modeling.exports import on_demand

if TYPE_CHECKING:
    from modeling.errors import SpecError, SpecWarning
    from modeling.loading.models import load, loads
    from modeling.loading.reading import Example, examples, schema

__all__ = ["Example", "SpecError", "SpecWarning", "examples", "load", "loads", "schema"]

if not TYPE_CHECKING:
    __getattr__ = on_demand(
        __name__,
        {
            "Example": "modeling.loading.reading",
            "SpecError": "modeling.errors",
            "SpecWarning": "modeling.errors",
            "examples": "modeling.loading.reading",
            "load": "modeling.loading.models",
            "loads": "modeling.loading.models",
            "schema": "modeling.loading.reading",
        },
    )
