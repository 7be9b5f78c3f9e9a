"""The keys of a spec's `view` section."""

from modeling.spec.fields import Name, Section


class View(Section):
    """One picture of a solution or a position."""

    title: Name | None = None
