"""A backend's options, as in `backtracking:inference=forward,restarts=false`."""

from pydantic import BaseModel, ConfigDict


class BackendOptions(BaseModel):
    """Each backend's module has a subclass named `Options`. A field's docstring is its help."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)
