"""Fetching, from a mirror of small made-up files. Every address here is on the loopback interface."""

import gc
import hashlib
import itertools
import os
import socket
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest
from click.testing import CliRunner

from c45ens.cli.main import main
from c45ens.common.errors import InputError
from c45ens.datasets.domains import fetch
from c45ens.datasets.domains.catalogue import ORIGINALS
from c45ens.datasets.loading import load_dataset
from tests.datasets.domains.phoneme_words import words_of

SICK_DATA = "thyroid-disease/sick.data"
UCI_FOLDER = os.environ.get("C45ENS_UCI")


def patient(age, label):
    return f"{age},F,{'f,' * 14}t,1.5,f,?,t,100,t,1,t,100,f,?,other,{label}.|17\n"


def dictionary():
    words = ["".join(letters) for letters in itertools.product("abcdefghijklm", repeat=3)]
    entries = [f"{word}\t{word.upper()}\t1<<\t0\n" for word in words]
    repeats = [f"{word}\t---\t1<<\t0\n" for word in words]
    return "Some terms\n\n" * 5 + "".join(entries + repeats) + "\n"


CONTENTS = {
    "sick.data": patient(30, "negative") + patient("?", "sick"),
    "sick.test": patient(50, "negative"),
    "allhypo.data": patient(30, "primary hypothyroid"),
    "allhypo.test": patient(50, "negative"),
    "nettalk.data": dictionary(),
}


@pytest.fixture
def silent_socket():
    """Holds a port. It refuses connections until it listens, and then never answers."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch, silent_socket):
    monkeypatch.setattr(fetch, "UCI", f"http://127.0.0.1:{silent_socket.getsockname()[1]}/")
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.delenv("C45ENS_MIRROR", raising=False)
    monkeypatch.setenv("C45ENS_CACHE", str(tmp_path / "new" / "cache"))
    return tmp_path / "new" / "cache"


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    folder = tmp_path / "my mirror"
    for files in fetch.FILES.values():
        for file in files:
            path = folder / file
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(CONTENTS[path.name].encode())
            monkeypatch.setitem(files, file, hashlib.sha256(path.read_bytes()).hexdigest())
    return folder


@pytest.fixture
def server(mirror):
    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            self.server.asked.append(self.path)

        def log_error(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=mirror)) as server:
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}"
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        yield server
        server.shutdown()
        thread.join()


def run(*arguments, **environment):
    return CliRunner().invoke(main, ["data", "fetch", *map(str, arguments)], env=environment)


def assert_refused(result, *phrases):
    assert result.exit_code == 1 and isinstance(result.exception, SystemExit)
    for phrase in phrases:
        assert phrase in result.stderr


def test_downloads_from_uci_by_default_and_shows_the_terms(server, cache, monkeypatch):
    monkeypatch.setattr(fetch, "UCI", f"{server.url}/")
    result = run()
    assert result.exit_code == 0
    assert "non-commercial" in result.stderr and str(cache) in result.stderr
    assert {path.name: path.read_text() for path in cache.iterdir()} == CONTENTS


def test_a_second_fetch_needs_no_network(server):
    run("--mirror", server.url)
    result = run()
    assert result.exit_code == 0 and result.stderr.count("already cached") == 3
    assert len(server.asked) == len(CONTENTS)


@pytest.mark.parametrize("spell", [str, lambda folder: f"{folder}/", lambda folder: folder.as_uri()])
def test_the_mirror_may_be_a_folder(mirror, cache, spell):
    assert run(C45ENS_MIRROR=spell(mirror)).exit_code == 0
    assert {path.name: path.read_text() for path in cache.iterdir()} == CONTENTS


def test_the_option_overrides_the_variable(mirror, tmp_path):
    assert run("--mirror", mirror, C45ENS_MIRROR=str(tmp_path / "nowhere")).exit_code == 0


def test_thyroid_files_load_as_one_table(mirror):
    run("--mirror", mirror)
    sick = load_dataset("sick-uci")
    np.testing.assert_array_equal(sick.X[:, [0, 17, 19]], [[age, 1.5, np.nan] for age in (30, np.nan, 50)])
    assert (sick.schema.classes, sick.y.tolist(), sick.n_test) == (("negative", "sick"), [0, 1, 0], 0)
    assert load_dataset("hypo-uci").schema.classes == ("negative", "primary hypothyroid")
    columns = [(attribute.name, attribute.kind) for attribute in sick.schema.attributes]
    assert columns == [
        (attribute.name, attribute.kind) for attribute in load_dataset("sick").schema.attributes
    ]


def test_nettalk_loads_as_two_draws_of_words_with_their_first_entries(mirror):
    run("--mirror", mirror)
    data = load_dataset("phoneme-uci")
    words = words_of(data)
    assert (len(data), data.n_test, len({spelling for spelling, _, _ in words})) == (6000, 3000, 2000)
    assert all("".join(sounds) == spelling.upper() for spelling, sounds, _ in words)


@pytest.mark.parametrize("name", ORIGINALS)
def test_an_original_is_never_downloaded_unasked(name, cache):
    with pytest.raises(InputError, match=r"has not been downloaded\. Run `c45ens data fetch`"):
        load_dataset(name)
    assert not cache.exists()


def test_a_damaged_file_is_refused_and_fetched_again(server, cache):
    run("--mirror", server.url)
    (cache / "sick.test").write_text(patient(51, "negative"))
    with pytest.raises(InputError, match=r"sick\.test, which is damaged"):
        load_dataset("sick-uci")
    server.asked.clear()
    run("--mirror", server.url)
    assert server.asked == ["/thyroid-disease/sick.test"]
    assert load_dataset("sick-uci").X[-1, 0] == 50


def test_a_file_with_the_wrong_checksum_is_not_kept(server, mirror, cache):
    (mirror / SICK_DATA).write_text("<html>Moved</html>")
    for source in (server.url, mirror):
        assert_refused(run("--mirror", source), SICK_DATA, "wrong checksum")
        assert not list(cache.iterdir())


@pytest.mark.filterwarnings("ignore:unclosed:ResourceWarning")  # pooch leaves a refused response open
def test_a_file_that_the_mirror_lacks_is_named(server, mirror):
    (mirror / SICK_DATA).unlink()
    assert_refused(run("--mirror", server.url), SICK_DATA, "404")
    assert_refused(run("--mirror", mirror), SICK_DATA, "no such file")
    gc.collect()  # so that no later test gets the warning


def test_offline(cache):
    assert_refused(run(), "could not download", "--mirror")
    assert not list(cache.iterdir())


def test_a_server_that_never_answers(silent_socket, monkeypatch):
    silent_socket.listen()
    monkeypatch.setattr(fetch, "TIMEOUT", (1, 0.05))
    assert_refused(run(), "timed out")


def test_an_address_with_a_typo():
    assert_refused(run("--mirror", "http://127.0.0.1:port"), "127.0.0.1:port", "Check the address")


def test_a_cache_that_cannot_be_made(mirror, tmp_path):
    (tmp_path / "new").write_text("a file, where a folder should be")
    assert_refused(run("--mirror", mirror), str(tmp_path / "new"))


@pytest.mark.skipif(not UCI_FOLDER, reason="C45ENS_UCI does not name a folder of UCI's files")
def test_the_real_files_match_their_checksums_and_known_counts():
    assert run("--mirror", UCI_FOLDER).exit_code == 0
    sick, hypo, phoneme = map(load_dataset, ORIGINALS)
    assert np.bincount(sick.y).tolist() == [3541, 231]
    assert np.bincount(hypo.y).tolist() == [194, 3481, 95, 2]
    np.testing.assert_array_equal(sick.X, hypo.X)
    assert np.isnan(sick.X).sum() == 6064
    assert sick.schema == load_dataset("sick").schema
    assert (len(phoneme), phoneme.n_test, len(words_of(phoneme))) == (14880, 7453, 2000)
