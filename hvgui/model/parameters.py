"""A panel's parameters are one frozen dataclass; all else about them derives from its fields."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, replace
from functools import lru_cache, partial
from typing import Any, TypeVar

from hvgui.base.errors import InputError, unknown_name
from hvgui.figure.text.markup import to_plain
from hvgui.formula.tokens import FormulaError
from hvgui.model import letters
from hvgui.model.kinds import Data, Formula, Kind, Number, Purpose
from hvgui.model.kinds.formulas import LETTER_VALUES, letter_name

P = TypeVar("P")
Span = tuple[float, float] | Callable[[Any], tuple[float, float]]


@dataclass(frozen=True)
class Parameter:
    """The declaration of one parameter: its kind, default, label (in markup) and help.

    `when` says if the parameter applies, and `main` if it shows above "More". Changing it sends the
    parameters in `resets` back to their defaults. A number's slider covers its `span`, if that is
    given, and `auto` gives its value while it is unset.
    """

    kind: Kind
    default: Any
    label: str
    help: str
    when: Callable[[Any], bool] = lambda _: True
    main: bool | Callable[[Any], bool] = False
    resets: tuple[str, ...] = ()
    span: Span | None = None
    auto: Callable[[Any], Any] | None = None

    def is_main(self, params: object) -> bool:
        """Return whether the control is among the main ones, given the present parameters."""
        return self.main if isinstance(self.main, bool) else self.main(params)

    def slider(self, params: object) -> Number:
        """Return the range that sliders, handles and sweeps cover. Typing may go beyond it."""
        assert isinstance(self.kind, Number)
        if self.span is None:
            return self.kind
        low, high = self.span(params) if callable(self.span) else self.span
        return replace(self.kind, low=max(low, self.kind.low), high=min(high, self.kind.high))


@lru_cache(maxsize=64)
def _declared(params_type: Any) -> dict[str, Parameter]:
    return {field.name: field.metadata["parameter"] for field in fields(params_type)}


def declared(params_type: Any) -> dict[str, Parameter]:
    """Return the declarations of a parameters class, by name and in order."""
    return _declared(params_type).copy()


def free_letters(params: object, only_on_show: bool = True) -> tuple[str, ...]:
    """Return the free letters of the formulas that apply, or of them all."""
    found: list[str] = []
    for name, parameter in declared(type(params)).items():
        if isinstance(parameter.kind, Formula) and (parameter.when(params) or not only_on_show):
            found += parameter.kind.free_letters(resolved(params, name))
    return tuple(dict.fromkeys(found))


def letter_names(params: object) -> list[str]:
    """Return the names, such as `let.a`, of the free letters that are in use."""
    return [letters.PREFIX + letter for letter in free_letters(params)]


def parameter_named(params_type: Any, name: str) -> Parameter:
    """Return a declared parameter or, for a name such as `let.a`, the slider of that letter."""
    known = declared(params_type)
    letter = letters.letter_of(name)
    if letter is not None and "let" in known:
        letter = letter_name(letter)
        return Parameter(
            LETTER_VALUES,
            1.0,
            label=letters.letter_label(letter),
            help="A free letter of your formula.",
            when=lambda params: letter in free_letters(params),
            main=True,
            span=partial(letters.letter_span, letter=letter),
        )
    if name not in known:
        raise unknown_name("parameter", name, known)
    return known[name]


def value_of(params: object, name: str) -> Any:
    """Return the value of a parameter or of a free letter."""
    letter = letters.letter_of(name)
    return (
        getattr(params, name)
        if letter is None
        else letters.letter_value(params, letter_name(letter))
    )


def resolved(params: object, name: str) -> Any:
    """Return a parameter's value or, if it is unset, the one that its `auto` works out."""
    value = value_of(params, name)
    auto = declared(type(params))[name].auto if value is None else None
    return auto(params) if auto else value


def name_for(params_type: Any, purpose: Purpose) -> str | None:
    """Return the name of the parameter that serves a purpose, if there is one."""
    for name, parameter in declared(params_type).items():
        if parameter.kind.purpose is purpose:
            return name
    return None


def value_for(params: object, purpose: Purpose) -> Any:
    """Return the value of the parameter that serves a purpose, or None if there is none."""
    name = name_for(type(params), purpose)
    return getattr(params, name) if name else None


def with_value_for(params: P, purpose: Purpose, value: object) -> P:
    """Return new parameters, with the value given to the one that serves a purpose."""
    name = name_for(type(params), purpose)
    assert name is not None, f"no parameter is declared for {purpose}"
    return with_values(params, **{name: value})


def columns_in_use(params: object) -> tuple[str, ...]:
    """Return the names of the columns being fitted; none, if the choice cannot be met."""
    table = value_for(params, Purpose.DATA)
    name = name_for(type(params), Purpose.COLUMNS)
    if table is None or name is None:
        return ()
    try:
        return tuple(table.find_all(resolved(params, name)))
    except InputError:  # solving will say why
        return ()


def _refusal(name: str, parameter: Parameter, cause: str) -> InputError:
    return InputError(f"{name}: {cause}", on_screen=f"{to_plain(parameter.label)}: {cause}")


def refusal(params: object, name: str, cause: str) -> InputError:
    """Return the error for a parameter's value. In the window it goes by the parameter's label."""
    return _refusal(name, declared(type(params))[name], cause)


def checked_value(params_type: Any, name: str, value: object) -> Any:
    """Return a value in its stored form, or raise an InputError that names the parameter."""
    parameter = parameter_named(params_type, name)
    try:
        return parameter.kind.check(value)
    except FormulaError as error:
        raise _refusal(name, parameter, f"{error} (character {error.start + 1})") from None
    except InputError as error:
        if isinstance(parameter.kind, Data):  # these name their file
            raise
        raise _refusal(name, parameter, str(error)) from None


def _with_letters(params: P, values: Mapping[str, object]) -> P:
    """Return parameters with these values for free letters, each of which a formula must have."""
    old: Any = params
    kept = dict(old.let)
    in_use = free_letters(params, only_on_show=False)
    for name, value in values.items():
        number = checked_value(type(params), name, value)
        letter = letter_name(letters.letter_of(name))
        if letter not in in_use:
            others = f" They have {', '.join(in_use)}." if in_use else ""
            raise InputError(f"{name}: the formulas have no free letter {letter}.{others}")
        kept[letter] = number
    new: P = replace(old, let=checked_value(type(params), "let", list(kept.items())))
    return new


def with_values(params: P, /, **values: object) -> P:
    """Return new parameters with the given values, checked. Values may be text, as typed.

    Whatever a changed parameter `resets` goes back to its default, unless it is given too. Free
    letters are named as in `let.a`, or are given together as a mapping called `let`.
    """
    old: Any = params
    known = declared(old.__class__)
    if "let" in known and isinstance(given := values.get("let"), Mapping):
        del values["let"]
        values |= {f"{letters.PREFIX}{letter}": value for letter, value in given.items()}
    of_letters = {
        name: value
        for name, value in values.items()
        if letters.letter_of(name) is not None and "let" in known
    }
    checked = {
        name: checked_value(type(params), name, values[name])
        for name in values
        if name not in of_letters
    }
    changed = [name for name, value in checked.items() if value != getattr(old, name)]
    resets = {other: known[other].default for name in changed for other in known[name].resets}
    new: P = replace(old, **(resets | checked))
    return _with_letters(new, of_letters) if of_letters else new
