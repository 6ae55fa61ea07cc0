"""Saving a tree of frozen dataclasses as a zip of JSON and arrays, and loading it safely.

Loading follows the type annotations, so a file can only name classes that they allow. Members are
not compressed, so a file never unpacks to more than its own size. What annotations cannot say,
such as the shapes of arrays, a class checks for itself in `__post_init__`.
"""

import io
import json
import math
import zipfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, fields, is_dataclass
from functools import cache
from pathlib import Path
from tokenize import TokenError
from types import UnionType
from typing import Any, Literal, TypeVar, Union, cast, get_args, get_origin, get_type_hints

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from markerbench import __version__
from markerbench.notices import InputError
from markerbench.options import Options
from markerbench.output.files import replacing

Root = TypeVar("Root")
_Arrays = dict[int, tuple[str, NDArray[Any]]]  # by identity, so that a shared one is saved once
_INDEX = "contents.json"
_DAMAGE = (
    zipfile.BadZipFile,
    EOFError,
    ValueError,
    TypeError,
    LookupError,
    ArithmeticError,
    RuntimeError,
    SyntaxError,
    TokenError,  # numpy's parser of array headers
)


@dataclass(frozen=True)
class FileKind:
    name: str  # as messages call it: "model", "project"
    version: int  # of the format; raise it when older releases could not read the file


def save_archive(root: object, path: Path, kind: FileKind) -> None:
    arrays: _Arrays = {}
    contents = _encode(root, arrays)
    named = dict(arrays.values())
    # A value that belies its annotation must fail now, and not when the file is next opened.
    _decode(contents, type(root), named.__getitem__)
    index = {"kind": kind.name, "format": kind.version, "release": __version__, "root": contents}
    with replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_INDEX), json.dumps(index, allow_nan=False))
        for name, array in named.items():
            with archive.open(zipfile.ZipInfo(name), "w", force_zip64=True) as member:
                npy.write_array(member, np.asarray(array, order="C"), (1, 0), allow_pickle=False)


def load_archive(root: type[Root], path: Path, kind: FileKind) -> Root:
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            stored = all(
                each.compress_type == zipfile.ZIP_STORED and each.compress_size == each.file_size
                for each in members
            )
            if not stored or sum(each.file_size for each in members) > path.stat().st_size:
                raise ValueError("compressed or overlapping members")
            index = json.loads(archive.read(_INDEX))
            if index["kind"] != kind.name:
                raise ValueError("another kind of file")
            if index["format"] <= kind.version:
                array = cache(lambda name: _read_array(archive.read(name)))
                return cast(Root, _decode(index["root"], root, array))
    except OSError as error:
        raise InputError(
            f"Could not open {path}: {error.strerror or error}. Check the file and its place."
        ) from error
    except _DAMAGE as error:
        raise InputError(
            f"{path.name} is not a Markerbench {kind.name} file, or it is damaged. "
            f"Use another copy, or save the {kind.name} again."
        ) from error
    raise InputError(
        f"{path.name} was saved by a newer release of Markerbench. Update Markerbench to open it."
    )


def _read_array(content: bytes) -> NDArray[Any]:
    """Unlike `np.load`, this never allocates what a header merely claims."""
    stream = io.BytesIO(content)
    npy.read_magic(stream)
    shape, fortran, dtype = npy.read_array_header_1_0(stream)
    if fortran or dtype.kind not in "biuf" or not dtype.isnative or min(shape, default=0) < 0:
        raise ValueError("not a plain array of numbers")
    return np.frombuffer(content, dtype, offset=stream.tell()).reshape(shape).copy()


def _encode(value: object, arrays: _Arrays) -> object:
    """Plain values stand for themselves; any other is an object with a tag."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float) and not math.isfinite(value):
        return {"tag": "float", "value": str(value)}
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, tuple):
        return [_encode(each, arrays) for each in value]
    if isinstance(value, np.ndarray):
        name, _ = arrays.setdefault(id(value), (f"{len(arrays)}.npy", value))
        return {"tag": "array", "value": name}
    if isinstance(value, Options):
        return {"tag": type(value).__name__, "value": value.model_dump(mode="json")}
    if is_dataclass(value):
        parts = {each.name: getattr(value, each.name) for each in fields(value) if each.init}
        return {"tag": type(value).__name__, "value": _encode_parts(parts, arrays)}
    if isinstance(value, Mapping):
        return {"tag": "mapping", "value": _encode_parts(value, arrays)}
    raise TypeError(f"A {type(value).__name__} cannot be saved.")


def _encode_parts(parts: Mapping[Any, object], arrays: _Arrays) -> object:
    if not all(isinstance(key, str) for key in parts):
        raise TypeError("Only mappings with text keys can be saved.")
    return {key: _encode(part, arrays) for key, part in parts.items()}


def _decode(data: Any, annotation: Any, array: Callable[[str], NDArray[Any]]) -> object:
    tag, value = (data["tag"], data["value"]) if isinstance(data, dict) else (None, data)
    if tag == "float":
        tag, value = None, float(value)
    for wanted in _alternatives(annotation):
        origin, arguments = get_origin(wanted) or wanted, get_args(wanted)
        if tag is None:
            if origin is tuple and isinstance(value, list):
                kinds = arguments[:1] * len(value) if arguments[-1:] == (...,) else arguments
                return tuple(_decode(*pair, array) for pair in zip(value, kinds, strict=True))
            if (origin is Literal and value in arguments) or origin is type(value):
                return value
        elif tag == "array":
            scalar = _array_type(wanted)
            if scalar is Any or (scalar and np.issubdtype(array(value).dtype, scalar)):
                return array(value)
        elif not isinstance(value, dict):
            break
        elif tag == "mapping":
            if origin in (dict, Mapping):
                return {key: _decode(part, arguments[1], array) for key, part in value.items()}
        elif isinstance(origin, type) and origin.__module__ not in ("builtins", "typing"):
            for candidate in _family(origin):
                if candidate.__name__ == tag:
                    return _build(candidate, value, array)
    if type(value) is int and tag is None and float in _alternatives(annotation):
        return float(value)
    raise TypeError(f"{data!r:.80} is no {annotation}.")


def _build(cls: type, parts: dict[str, Any], array: Callable[[str], NDArray[Any]]) -> object:
    if issubclass(cls, Options):
        return cls.checked(parts)
    if not is_dataclass(cls):
        raise TypeError(f"{cls} is not plain data.")
    annotations = _annotations(cls)
    return cls(**{key: _decode(part, annotations[key], array) for key, part in parts.items()})


_annotations = cache(get_type_hints)


def _alternatives(annotation: Any) -> tuple[Any, ...]:
    if get_origin(annotation) in (Union, UnionType):
        return get_args(annotation)
    return (annotation,)


def _array_type(annotation: Any) -> Any:
    """The scalar type of an `NDArray` annotation; None for any other annotation."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is np.ndarray:
        return get_args(arguments[1])[0]
    return arguments[0] if origin is NDArray else None  # numpy 2.5 declares it with `type`


def _family(cls: type[object]) -> Iterator[type]:
    yield cls
    for subclass in cls.__subclasses__():
        yield from _family(subclass)
