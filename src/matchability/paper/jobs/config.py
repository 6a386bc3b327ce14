"""Checking the workflow's config against its schema."""

import difflib
import math
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import jsonschema
import yaml

from matchability.core.errors import InputError


def read_yaml(path: Path) -> Any:
    """Return the contents of a YAML file."""
    return yaml.safe_load(path.read_bytes())


def check_unique_keys(path: Path) -> None:
    """Raise an `InputError` if a block of a YAML file repeats a key: only the last would count."""
    pending, seen = [], set()
    with suppress(yaml.YAMLError):  # Snakemake also reads JSON with tabs, which YAML forbids.
        pending.append(yaml.compose(path.read_bytes(), yaml.SafeLoader))
    while pending:
        node = pending.pop()
        if node in seen:  # An alias.
            continue
        seen.add(node)
        if isinstance(node, yaml.SequenceNode):
            pending += node.value
        elif isinstance(node, yaml.MappingNode):
            lines: dict[str, int] = {}
            for key, value in node.value:
                name, line = str(key.value), key.start_mark.line + 1
                if name in lines:
                    raise InputError(
                        f"{path} has the key {name} twice, on lines {lines[name]} and {line}: "
                        "merge the two"
                    )
                lines[name] = line
                pending.append(value)


def checked_config(config: dict, schema: dict) -> dict:
    """Return the config with the schema's types, or raise an `InputError` that names the key.

    YAML reads 1e-3 as text, and Snakemake's --config makes text of every nested value, so text is
    converted wherever the schema asks for a number or a truth value.

    >>> checked_config({"p": "1e-3"}, {"properties": {"p": {"type": "number"}}})
    {'p': 0.001}
    """
    config = _typed(config, schema)
    errors = jsonschema.Draft202012Validator(schema).iter_errors(config)
    if error := jsonschema.exceptions.best_match(errors):
        key = error.json_path.removeprefix("$").removeprefix(".")
        if error.validator == "additionalProperties":
            known = error.schema["properties"]
            unknown = next(name for name in error.instance if name not in known)
            full_key = f"{key}.{unknown}".removeprefix(".")
            raise InputError(f"config key {full_key}: no such key{_hint(unknown, known)}")
        raise InputError(f"config key {key}: {error.message}" if key else error.message)
    return config


def check_names(key: str, names: Iterable[str], known: Iterable[str]) -> None:
    """Raise an `InputError` if one of the names under a config key is not a known one."""
    choices = list(known)
    for name in names:
        if name not in choices:
            raise InputError(f"config key {key}: {name!r} is unknown{_hint(name, choices)}")


def _hint(name: object, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(str(name), list(known), n=1)
    return f"; did you mean {close[0]}?" if close else f"; the choices are {', '.join(known)}"


def _typed(value: Any, schema: Any, place: str = "") -> Any:
    if not isinstance(schema, dict):
        return value
    if isinstance(value, dict):
        properties, other = schema.get("properties", {}), schema.get("additionalProperties")
        typed = {}
        for key, item in value.items():
            is_text = isinstance(key, str) and key.isprintable()
            inner = f"{place}.{key if is_text else repr(key)}".removeprefix(".")
            if not is_text:
                advice = "no such key" if isinstance(key, str) else "put the name in quotes"
                raise InputError(f"config key {inner}: {advice}")
            typed[key] = _typed(item, properties.get(key, other), inner)
        return typed
    if isinstance(value, list):
        return [_typed(item, schema.get("items"), f"{place}[{i}]") for i, item in enumerate(value)]
    if isinstance(value, str) and ("\0" in value or "\n" in value.rstrip()):
        raise InputError(f"config key {place}: {value!r:.60} is not one line of text")
    if schema.get("type") == "boolean" and isinstance(value, str):
        return {"true": True, "false": False}.get(value.lower(), value)
    if schema.get("type") in ("number", "integer") and type(value) in (str, int, float):
        return _number(value, whole=schema["type"] == "integer")
    return value


def _number(value: str | float, whole: bool) -> str | float:
    """Give equal numbers one type, so that 1 and 1.0 name the same stored result."""
    if whole:
        with suppress(ValueError):
            return int(str(value))
    with suppress(ValueError, OverflowError):
        # NaN would pass every range check. As text, it fails the type check.
        if math.isfinite(number := float(value)):
            return int(number) if whole and number.is_integer() else number
    return str(value)


def check_simulation_sizes(simulations: dict) -> None:
    """Raise an `InputError` if a shuffle or a model does not fit in the simulated graphs."""
    n = simulations["vertices"]
    sizes = [("ks", max(simulations["ks"]), n)]
    for figure in ("figure1", "figure2"):
        for index, setting in enumerate(simulations[figure]):
            most = n - 1 if setting["model"] == "preferential_attachment" else (n - 1) // 2
            for name in setting.keys() & {"neighbours", "edges_per_vertex"}:
                sizes.append((f"{figure}[{index}].{name}", setting[name], most))
    for key, size, most in sizes:
        if size > most:
            raise InputError(
                f"config key simulations.{key}: {size} is more than the {most} "
                f"that {n} vertices allow"
            )


def check_graphon_sizes(graphons: dict) -> None:
    """Raise an `InputError` if a mean degree does not fit in the sampled graph."""
    for name in ("privacy", "reidentification"):
        n, degree = graphons[name]["vertices"], graphons[name]["degree"]
        # The densest block has the edge probability 1.6 · degree / n.
        if degree > (most := 5 * n / 8):
            raise InputError(
                f"config key graphons.{name}.degree: {degree:g} is more than the {most:g} "
                f"that {n} vertices allow"
            )
