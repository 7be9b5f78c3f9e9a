"""A backend's options, as in `backtracking:inference=forward,restarts=false`."""

from collections.abc import Iterable
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from modeling.errors import SpecError, did_you_mean


class BackendOptions(BaseModel):
    """Each backend's module has a subclass named `Options`. A field's docstring is its help."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


Options = TypeVar("Options", bound=BackendOptions)


def read_options(schema: type[Options], owner: str, settings: str, besides: Iterable[str] = ()) -> Options:
    """From text such as `inference=forward,restarts=false`. The caller has taken out the options in `besides`."""
    given: dict[str, str] = {}
    for setting in filter(str.strip, settings.split(",")):
        name, equals, value = (part.strip() for part in setting.partition("="))
        if (name := name.replace("-", "_")) not in schema.model_fields and schema.model_config["extra"] != "allow":
            names = [*schema.model_fields, *besides]
            known = f"its options are {', '.join(names)}" if names else "it has none"
            raise SpecError(f"{owner} has no option '{name}'", None, did_you_mean(name, names), known)
        given[name] = value if equals else "true"
    try:
        return schema.model_validate(given)
    except ValidationError as error:
        problem = error.errors()[0]
        where = f"{problem['loc'][0]}={problem['input']}" if problem["loc"] else settings
        raise SpecError(f"{owner}:{where}: {problem['msg'].replace('Input', 'the value', 1)}") from None
