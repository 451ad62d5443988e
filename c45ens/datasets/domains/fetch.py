"""Downloads, checks and caches the UCI files behind three of the stand-ins."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pooch

from c45ens.common.errors import InputError, Option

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

_NAME_A_MIRROR = "name a mirror of UCI's machine-learning-databases folder with ", Option("mirror")


def cache_folder() -> Path:
    """Where fetched files are kept: the folder that the environment names, or else the user's cache."""
    return Path(os.environ.get(CACHE_VARIABLE) or pooch.os_cache("c45ens")).expanduser()


def fetch_original(name: str, mirror: str | None = None) -> bool:
    """Cache a domain's files from UCI, or from a mirror's URL or folder. False if all were there already."""
    wanted = {file: sha256 for file, sha256 in FILES[name].items() if not _is_cached(file, sha256)}
    pooch.get_logger().setLevel("WARNING")  # the command reports progress itself
    for file, sha256 in wanted.items():
        source = f"{(mirror or UCI).rstrip('/')}/{file}"
        get = _download if source.lower().startswith(("http://", "https://")) else _copy
        path = _cache_path(file)
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            pooch.retrieve(source, sha256, path.name, path.parent, downloader=get)
        except InputError:
            raise
        except ValueError as error:  # how pooch reports a wrong checksum
            raise InputError(
                "this has the wrong checksum, so it was not kept.",
                "To try another copy, ",
                *_NAME_A_MIRROR,
                ".",
                place=source,
            ) from error
    return bool(wanted)


def read_cached(name: str) -> list[bytes]:
    """A domain's files. Never downloads."""
    for file, sha256 in FILES[name].items():
        if not _is_cached(file, sha256):
            path = _cache_path(file)
            state = "is damaged" if path.exists() else "has not been downloaded"
            raise InputError(f"{name} needs {path}, which {state}.", "Run `c45ens data fetch`.")
    return [_cache_path(file).read_bytes() for file in FILES[name]]


def _cache_path(file: str) -> Path:
    return cache_folder() / Path(file).name


def _is_cached(file: str, sha256: str) -> bool:
    path = _cache_path(file)
    return path.is_file() and bool(pooch.file_hash(str(path)) == sha256)


def _copy(source: str, output: str, _: object) -> None:
    """A pooch downloader for a mirror that is a folder."""
    path = Path(url2pathname(urlsplit(source).path) if source.startswith("file://") else source).expanduser()
    if not path.is_file():
        fix = "Please ", *_NAME_A_MIRROR, ": a folder, or an http(s) address."
        raise InputError("there is no such file.", *fix, place=source)
    shutil.copyfile(path, output)


def _download(url: str, output: str, _: object) -> None:
    try:
        pooch.HTTPDownloader(timeout=TIMEOUT)(url, output, None)
    except (OSError, ValueError) as error:  # the errors of requests are OSErrors
        fix = "Check the address and the network, or ", *_NAME_A_MIRROR, "."
        raise InputError(f"could not download this ({error}).", *fix, place=url) from error
