"""The options that every table takes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from exchangeable.numbers.inputs import to_integer
from exchangeable.numbers.printing import brief
from exchangeable.numbers.real import to_digits


@dataclass(frozen=True)
class Options:
    """See `Table` for their meanings."""

    digits: int | None = None
    rising: bool | None = None
    shared_denominator: Any = False
    caption: Any = None
    label: str | None = None
    longtable: bool | None = None
    headers: Sequence[Any] | None = None
    stub: int = 0

    def updated(self, changes: dict[str, Any]) -> "Options":
        known = [field.name for field in fields(self)]
        for name, value in changes.items():
            if name not in known:
                raise TypeError(f"a table has no option {name!r}: use one of {', '.join(known)}")
            if name in ("rising", "longtable") and value not in (True, False, None):
                raise TypeError(f"{name} must be True or False, got {brief(value)}")
        options = replace(self, **changes)
        if options.label is not None and not re.fullmatch(r"[\w:./+&' -]+", str(options.label)):
            raise ValueError(
                "label is the key for LaTeX's \\ref, so it takes letters, digits and :._-/ "
                f"as in 'tab:ewens', got {brief(options.label)}"
            )
        return replace(
            options,
            digits=None if options.digits is None else to_digits(options.digits),
            stub=to_integer(options.stub, "stub"),
        )
