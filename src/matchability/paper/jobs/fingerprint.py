"""A fingerprint of a script and of the library code that it imports."""

import ast
import hashlib
import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parents[2]


def digest(value: object) -> str:
    """Return a short hash of anything that JSON can hold, whatever the order of its keys."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def fingerprint(script: Path, package: Path = PACKAGE) -> str:
    """Hash a script and every module of the package that it imports, directly or not.

    Comments, docstrings and layout do not count. Imports inside functions do, and so does a data
    file that lies beside a module and is named in it. Nothing is imported to find this out.
    """
    hashes: dict[Path, str] = {}
    pending = [script]
    while pending:
        file = pending.pop()
        if file not in hashes:
            code, imported, data = _inspect(file, file.read_bytes(), package)
            hashes[file] = digest([code, [entry.read_bytes().hex() for entry in data]])
            pending.extend(imported)
    return digest(sorted(hashes.values()))


@cache
def _inspect(file: Path, source: bytes, package: Path) -> tuple[str, list[Path], list[Path]]:
    """Return the hash of one file's code, the modules that it imports, and its data files."""
    tree = ast.parse(source, file)
    nodes = list(ast.walk(tree))
    for node in nodes:
        documented = isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef)
        if documented and ast.get_docstring(node) is not None:  # type: ignore[arg-type]
            del node.body[0]  # type: ignore[attr-defined]
    strings = {node.value for node in nodes if isinstance(node, ast.Constant)}
    data = [entry for entry in file.parent.iterdir() if entry.name in strings and entry.is_file()]
    imported = [
        module
        for name in _imported_names(nodes, file, package)
        if name[0] == package.name
        for module in _files_behind(name[1:], package)
    ]
    return digest([file.name, ast.unparse(tree)]), imported, sorted(data)


def _imported_names(nodes: list[ast.AST], file: Path, package: Path) -> Iterator[list[str]]:
    """Yield the dotted names that a file imports, or reaches through an imported name."""
    bound: dict[str, list[str]] = {}
    for node in nodes:
        if isinstance(node, ast.Import):
            for alias in node.names:
                name = alias.name.split(".")
                bound[alias.asname or name[0]] = name if alias.asname else name[:1]
                yield name
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                name = [*_origin(node, file, package), alias.name]
                bound[alias.asname or alias.name] = name
                yield name
    for node in nodes:
        attributes: list[str] = []
        while isinstance(node, ast.Attribute):
            attributes.insert(0, node.attr)
            node = node.value
        if attributes and isinstance(node, ast.Name) and node.id in bound:
            yield bound[node.id] + attributes


def _origin(node: ast.ImportFrom, file: Path, package: Path) -> list[str]:
    """Return the absolute name after `from`."""
    base = file.parents[node.level - 1].relative_to(package.parent).parts if node.level else ()
    return [*base, *(node.module.split(".") if node.module else [])]


def _files_behind(name: list[str], package: Path) -> Iterator[Path]:
    """Yield the files that run when this name, less the package's own, is used."""
    folder = package
    yield folder / "__init__.py"
    for position, part in enumerate(name):
        if (module := folder / f"{part}.py").is_file():
            yield module
            return
        if not (folder / part / "__init__.py").is_file():
            if origin := _lazy_origin(part, folder / "__init__.pyi", package):
                yield from _files_behind([*origin[1:], *name[position + 1 :]], package)
            return
        folder /= part
        yield folder / "__init__.py"


def _lazy_origin(name: str, stub: Path, package: Path) -> list[str] | None:
    """Return the full name of a public name that a package loads on first use."""
    for node in ast.parse(stub.read_bytes()).body if stub.is_file() else []:
        if isinstance(node, ast.ImportFrom) and node.module:
            for alias in node.names:
                if (alias.asname or alias.name) == name:
                    return [*_origin(node, stub, package), alias.name]
    return None
