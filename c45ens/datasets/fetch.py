"""Downloads, checks and caches the UCI files behind three of the stand-ins."""

import hashlib
import os
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pooch

from c45ens.common.errors import InputError
from c45ens.common.files import write_atomically

UCI = "https://archive.ics.uci.edu/ml/machine-learning-databases/"
CACHE_VARIABLE = "C45ENS_CACHE"
TIMEOUT = (5.0, 20.0)  # seconds to connect, and of silence once connected

# Per domain, each file's place under UCI's address, and its SHA-256.
FILES: Mapping[str, Mapping[str, str]] = {
    "sick-uci": {
        "thyroid-disease/sick.data": "81d4e8ae85233d453afc3ac721cfc5af8d83c0e8cd39d70aa9923089022f2c02",
        "thyroid-disease/sick.test": "e618b0a41f6df17ff297c8fbf7d15e8d97b37397d26e784e708ebb2297613018",
    },
    "hypo-uci": {
        "thyroid-disease/allhypo.data": "273bfa43c6ad226204cb42d17365143723786db447b074abb71a23a632c1ff53",
        "thyroid-disease/allhypo.test": "4dc8a3964d76944ad84e7c242c7155684a3d603576245f2ed64e2c6d072d9422",
    },
    "phoneme-uci": {
        "undocumented/connectionist-bench/nettalk/nettalk.data": (
            "bf5628ee4368e5348e22189a9e2236bf86853363dd5832d07f6d7223b614f8ab"
        ),
    },
}

NETTALK_TERMS = (
    "phoneme-uci is the NETtalk corpus, copyright 1988 Terrence J. Sejnowski. It may be used for "
    "non-commercial research only. For commercial use, ask the Cognitive Science Center of Johns Hopkins "
    "University."
)

_MIRROR_FIX = "name a mirror of UCI's machine-learning-databases folder with --mirror"


def cache_folder() -> Path:
    return Path(os.environ.get(CACHE_VARIABLE) or pooch.os_cache("c45ens")).expanduser()


def fetch_original(name: str, mirror: str | None = None) -> bool:
    """Cache a domain's files from UCI, or from a mirror's URL or folder. False if all were there already."""
    wanted = {file: sha256 for file, sha256 in FILES[name].items() if _cached(file, sha256) is None}
    for file, sha256 in wanted.items():
        cache_folder().mkdir(parents=True, exist_ok=True)
        place = urlsplit(mirror := mirror or UCI)
        if place.scheme in ("http", "https"):
            _download(f"{mirror.rstrip('/')}/{file}", sha256, _cache_path(file))
        else:
            folder = url2pathname(place.path) if place.scheme == "file" else mirror
            _copy(Path(folder).expanduser(), file, sha256)
    return bool(wanted)


def read_cached(file: str, name: str) -> bytes:
    """One of the domain's files. Never downloads."""
    if (content := _cached(file, FILES[name][file])) is None:
        path = _cache_path(file)
        state = "is damaged" if path.exists() else "has not been downloaded"
        raise InputError(f"{name} needs {path}, which {state}. Run `c45ens data fetch`.")
    return content


def _cache_path(file: str) -> Path:
    return cache_folder() / Path(file).name


def _cached(file: str, sha256: str) -> bytes | None:
    path = _cache_path(file)
    return _if_intact(path, sha256) if path.is_file() else None


def _if_intact(path: Path, sha256: str) -> bytes | None:
    content = path.read_bytes()
    return content if hashlib.sha256(content).hexdigest() == sha256 else None


def _wrong_file(source: object) -> InputError:
    return InputError(
        f"{source} is not the file that c45ens knows: its checksum differs. It was not kept. "
        f"To try another copy, {_MIRROR_FIX}."
    )


def _copy(folder: Path, file: str, sha256: str) -> None:
    if not folder.is_dir():
        raise InputError(f"The mirror {folder} is neither a folder nor an http or https address.")
    if not (folder / file).is_file():
        raise InputError(f"The mirror {folder} has no {file}. Please {_MIRROR_FIX}.")
    if (content := _if_intact(folder / file, sha256)) is None:
        raise _wrong_file(folder / file)
    write_atomically(_cache_path(file), content)


def _download(url: str, sha256: str, path: Path) -> None:
    import requests  # pooch's own dependency, and slow to load

    pooch.get_logger().setLevel("WARNING")  # the command reports progress itself
    try:
        pooch.retrieve(url, sha256, path.name, path.parent, downloader=pooch.HTTPDownloader(timeout=TIMEOUT))
    except requests.RequestException as error:
        if error.response is not None:
            cause = f"the server answered {error.response.status_code} {error.response.reason}"
        elif isinstance(error, ValueError):
            cause = "the address is not valid"
        elif isinstance(error, requests.exceptions.SSLError):
            cause = "the secure connection failed"
        else:
            cause = "the server cannot be reached, or stopped answering"
        raise InputError(
            f"Could not download {url}: {cause}. Check the address and the network, or {_MIRROR_FIX}."
        ) from error
    except ValueError as error:  # how pooch reports a wrong checksum
        raise _wrong_file(url) from error
