"""Damage as disks, editors and hands do it. Each kind of file is opened, changed inside and packed again."""

import copy
import gzip
import io
import json
import re
import tomllib
import zipfile
from contextlib import suppress

import numpy as np
import tomli_w
from safetensors.numpy import load, save

SPLINTERS = [*(bytes([each]) for each in b"\n\r\t ,;\"'\0\xff-.#{[<=|\\/"), b"\r\n", b"\xef\xbb\xbf", b"sep=", b"```"]
CELLS = [
    *("", " ", "0", "-1", "1", "0.0", "-0", "1,5", "1.234,5", "1e999", "-1e999", "1e300", "1e-300", "1e12", "99999999"),
    *("nan", "inf", "n/a", "-", ".", "9" * 25, "9" * 5000, "x" * 5000, "²", "٣", "é", "ß", "\u2028", "\0", '"', '"a'),
    *("true", "0x0", "0x10", "1e", "=A1", "#REF!", "12:30:00", "2024-13-45", "0001-01-01", "31/12/9999", "(", "a/../b"),
    *("Total", "PD", "Left", "Blink", "a.png", "%s{0}"),
]
VALUES = [None, True, 0, -1, 1, 2, 0.5, -0.5, 1e-300, 1e300, 10**6, 2**63 - 1, 10**400, float("nan"), float("inf")]
VALUES += ["", "x", "é\0", "../x", "1", "x" * 5000, [], {}, [[]], [0], [None], {"a": 1}]
NUMBERS = [0, -1, 1, 1e-30, 1e30, -1e30, 1e300, 10**6, np.nan, np.inf]
_CELL = re.compile(rb"[^\t,;\r\n]+|(?<=[\t,;])")
_WORD = re.compile(rb"-?[\d.]+|[A-Za-z_]+")


def _early(count, rng):
    """A place, more often near the start, where the headers are."""
    return int(count * rng.random() ** rng.choice([1, 3, 6]))


def raw(content, rng):
    at = _early(len(content), rng)
    if rng.random() < 0.2:
        return content[:at]
    put = rng.choice([b"", rng.randbytes(1), rng.randbytes(2), rng.choice(SPLINTERS), rng.choice(SPLINTERS)])
    return content[:at] + put + content[at + rng.choice([0, 1, len(put), len(put), 5, 200]) :]


def lines(content, rng):
    rows = content.splitlines(keepends=True)
    at = _early(len(rows), rng)
    end = at + rng.choice([1, 1, 2, 10, len(rows)])
    own, other = rows[at:end], rng.sample(rows, min(1, len(rows)))
    rows[at:end] = rng.choice([[], [], own * 2, own[::-1], other, other + own, [b"\n", *own], own[:1] * 50])
    return b"".join(rows)


def _replacement(old, content, rng):
    with suppress(ValueError):
        if rng.random() < 0.4:
            return b"%.15g" % (float(old) * rng.choice([-1, 0, 0.001, 2, 1000, 1e6]))
    return rng.choice([rng.choice(CELLS).encode()] * 3 + [rng.choice(_CELL.findall(content[:3000]) or [b""])])


def cell(content, rng):
    """One cell or word, in its place or wherever it stands."""
    found = rng.choice([_CELL, _WORD]).search(content, _early(len(content), rng))
    if not found:
        return content
    new = _replacement(found[0], content, rng)
    if found[0] and len(new) < 99 and rng.random() < 0.25:
        return content.replace(found[0], new)
    return content[: found.start()] + new + content[found.end() :]


def column(content, rng):
    """A column goes, is doubled or is filled anew, from some row on."""
    delimiter = max(b"\t", b",", key=content.count)
    rows = [row.split(delimiter) for row in content.split(b"\n")]
    at, first = rng.randrange(max(map(len, rows))), rng.choice([0, 1, _early(len(rows), rng)])
    filling, factor = rng.choice(CELLS).encode()[:99], rng.choice([-1, 0.001, 1000, 1e9, 1e300])

    def scaled(old):
        with suppress(ValueError):
            return [b"%.15g" % (float(old) * factor)]
        return [old]

    change = rng.choice([lambda old: [], lambda old: [old, old], lambda old: [filling], scaled])
    for row in rows[first:]:
        row[at : at + 1] = change(row[at]) if at < len(row) else []
    return b"\n".join(map(delimiter.join, rows))


def saved_again(content, rng):
    if rng.random() < 0.3:
        return content.decode(errors="replace").encode(rng.choice(["utf-16", "cp1252", "utf-8-sig"]), "replace")
    return content.replace(*rng.choice([(b"\n", b"\r\n"), (b"\n", b"\r"), (b",", b";"), (b"\t", b" "), (b".", b",")]))


def swollen(content, rng):
    """Past the sizes at which the readers change gear: one line, or the whole file."""
    at, size = _early(len(content), rng), rng.choice([140_000, 2_200_000])
    part = rng.choice([content[at : at + 20].replace(b"\n", b""), content[at:]]) or b" "
    return content[:at] + part * (size // len(part) + 1) + content[at:]


def text(content, rng):
    for _ in range(rng.choice([1, 1, 1, 2, 3, 8])):
        content = rng.choice([raw, raw, lines, lines, cell, cell, cell, cell, column, column, saved_again])(
            content, rng
        )
    return swollen(content, rng) if rng.random() < 0.01 else content


def tree(value, rng):
    """JSON or TOML with one value, at any depth, replaced, removed or repeated."""
    if not (isinstance(value, dict | list) and value) or rng.random() < 0.04:
        is_number = isinstance(value, int | float) and abs(value) < 1e300
        near = [-value, value + 1, value * 1000, value * 0] if is_number else []
        return copy.deepcopy(rng.choice(near if near and rng.random() < 0.5 else VALUES))
    at = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if rng.random() < 0.07:
        del value[at]
    elif isinstance(value, list) and rng.random() < 0.15:
        value.insert(rng.randrange(len(value)), value[at])
    else:
        value[at] = tree(value[at], rng)
    return value


def arrays(named, rng):
    if not named:
        return {"extra": np.zeros(1)}
    name = rng.choice(sorted(named))
    old = np.atleast_1d(named.pop(name))
    with np.errstate(all="ignore"), suppress(ValueError, TypeError):
        number, one = np.array(rng.choice(NUMBERS)).astype(old.dtype), old.copy()
        one.flat[rng.randrange(old.size)] = number
        shapes = [old[:0], old[:1], old[1:], old[..., 1:], old.T, old.ravel(), old[None], np.concatenate([old, old])]
        kind = old.astype(rng.choice(["f2", "f4", "f8", "i1", "i8", "u1", "?"]))
        new = rng.choice([rng.choice(shapes), one, one, np.full_like(old, number), kind, None])
        named |= {} if new is None else {name: np.ascontiguousarray(new)}
    return named


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, member in members.items():
            archive.writestr(zipfile.ZipInfo(name), member, zipfile.ZIP_DEFLATED, 1)
    return content.getvalue()


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in sorted(archive.namelist()) if not name.endswith("/")}


def container(content, rng):
    """Damage to a zip itself: mostly to its directory, which no checksum covers."""
    start = rng.choice([0, *[max(0, content.find(b"PK\1\2"))] * 3])
    at = rng.randrange(start, len(content))
    return rng.choice([raw(content, rng), *[content[:at] + rng.randbytes(1) + content[at + 1 :]] * 3])


def members(files, rng, names=None):
    """One file, by default any, is damaged, removed or swapped for another."""
    name, files = rng.choice(names or sorted(files)), dict(files)
    if rng.random() < 0.04:
        del files[name]
    else:
        files[name] = rng.choice([b"", *files.values()]) if rng.random() < 0.04 else damaged(name, files[name], rng)
    return files


def damaged(name, content, rng):
    suffix = name.rpartition(".")[2]
    if rng.random() < 0.12 or suffix in ("png", "tflite"):
        return container(content, rng) if content.startswith(b"PK") else raw(content, rng)
    if suffix == "gz":
        return gzip.compress(text(gzip.decompress(content), rng), 1, mtime=0)
    if suffix in ("zip", "xlsx"):
        files = unzipped(content)
        return zipped(members(files, rng, [*files, *[each for each in files if "worksheets/" in each] * 9]))
    if suffix == "safetensors":
        return save(arrays(dict(sorted(load(content).items())), rng))
    if suffix == "npz":
        np.savez(packed := io.BytesIO(), **arrays(dict(np.load(io.BytesIO(content))), rng))
        return packed.getvalue()
    if suffix == "json":
        return json.dumps(tree(json.loads(content), rng)).encode()
    if suffix == "toml" and rng.random() < 0.7:
        with suppress(TypeError, AttributeError):  # TOML has no null, and only a table at its top.
            return tomli_w.dumps(tree(tomllib.loads(content.decode()), rng)).encode()
    return cell(content, rng) if suffix == "xml" else text(content, rng)


def write(files, folder):
    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def read(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file()
    }
