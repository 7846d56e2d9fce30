"""Puts charts and variables in a few words, for a model that has not seen them."""

import math
import numbers
import re
import reprlib
import sys
from collections.abc import Iterator
from itertools import islice
from typing import Any

MOST_POINTS = 12
MOST_SERIES = 4


def whole_or_nothing(text: str) -> str:
    """Half a secret could not be masked, so a long text is never cut."""
    return text if len(text) <= 100 else "..."


def short(value: Any) -> str:
    return f"{float(value):.10g}" if isinstance(value, numbers.Real) else whole_or_nothing(re.sub(r"[ T]00:00:00(\.0+)?$", "", str(value)))


def pairs(items: Any, count: int) -> str:
    shown = ", ".join(f"{short(name)}: {short(value)}" for name, value in islice(items, MOST_POINTS))
    return shown + (f", and {count - MOST_POINTS} more" if count > MOST_POINTS else "")


def labelled(axis: Any, places: Any) -> Iterator[Any]:
    """Names each place as its axis does."""
    formatter = axis.get_major_formatter()
    ticks = {round(float(at), 6): label.get_text() for at, label in zip(axis.get_majorticklocs(), axis.get_majorticklabels())}
    for place in places:
        # A plain axis may print its numbers less an offset, and pandas counts periods and labels only a few.
        if not isinstance(place, numbers.Real) or type(formatter).__name__ == "ScalarFormatter":
            yield place
        elif getattr(formatter, "freq", None):
            yield sys.modules["pandas"].Period(ordinal=round(float(place)), freq=formatter.freq)
        else:
            yield ticks.get(round(float(place), 6)) or formatter(place, None) or place


def series_of(axes: Any) -> Iterator[tuple[str, Any, str]]:
    for bars in axes.containers:
        if getattr(bars, "datavalues", None) is not None:
            across = bars.orientation == "horizontal"
            places = (bar.get_y() + bar.get_height() / 2 if across else bar.get_x() + bar.get_width() / 2 for bar in bars)
            yield "bars", bars, pairs(zip(labelled(axes.yaxis if across else axes.xaxis, places), bars.datavalues), len(bars))
    for line in axes.lines:
        yield "line", line, pairs(zip(labelled(axes.xaxis, line.get_xdata()), line.get_ydata()), len(line.get_ydata()))
    if wedges := [patch for patch in axes.patches if hasattr(patch, "theta2")]:
        yield "pie", axes, pairs(((w.get_label(), f"{(w.theta2 - w.theta1) / 360:.1%}") for w in wedges), len(wedges))


def chart(figure: Any) -> str:
    """Gives the first values of a figure's bars, lines and pies."""
    drawn = [getattr(bars, "datavalues", None) for axes in figure.axes for bars in axes.containers]
    if drawn and all(values is not None and not any(value and not (isinstance(value, float) and math.isnan(value)) for value in values) for values in drawn):
        return "every bar is zero or missing"
    lines = []
    for kind, artist, values in islice((series for axes in figure.axes for series in series_of(axes)), MOST_SERIES):
        name = str(artist.get_label() or "_")
        lines.append(f"{kind} {values}" if name.startswith("_") else f"{kind} ({name}) {values}")
    return "\n".join(lines)


def value_of(value: Any) -> str:
    """Gives nothing for a type whose repr could be slow, or say little."""
    kind = type(value).__module__.partition(".")[0] + "." + type(value).__name__
    if kind == "pandas.DataFrame":
        return f"a DataFrame of {len(value)} rows, with the columns {list(value.columns[:MOST_POINTS])}"
    if kind == "pandas.Series":
        return f"a Series of {pairs(value.head(MOST_POINTS).items(), len(value)) or 'no values'}"
    if isinstance(value, numbers.Real) and not isinstance(value, int):
        return short(value)
    if type(value) in (str, int, bool, list, tuple) or type(value) in (dict, set) and len(value) <= 1000:
        brief = reprlib.Repr()
        brief.repr_str = lambda text, _: repr(whole_or_nothing(text))  # type: ignore[assignment,method-assign]
        return brief.repr(value)
    return ""


def own_variables(shell: Any) -> dict[str, Any]:
    """Leaves out private names, and IPython's."""
    return {name: value for name, value in list(shell.user_ns.items()) if not name.startswith("_") and name not in shell.user_ns_hidden}


class Assigned:
    """Adds to each reply the last few variables that its code has set."""

    def __init__(self, shell: Any) -> None:
        self.shell, self.known = shell, dict[str, int]()

    def __call__(self, _: Any) -> None:
        scope = own_variables(self.shell)
        changed = [name for name, value in scope.items() if self.known.get(name) != id(value)]
        self.known = {name: id(value) for name, value in scope.items()}
        lines = [f"{name} = {shown}" for name in changed[-8:] if (shown := value_of(scope[name]))]
        self.shell.payload_manager.write_payload({"source": "assigned", "text": "\n".join(lines[-3:])})
