"""`c45ens data`, and the flags that are made from the fields of a pydantic model."""

import click
from click.testing import CliRunner

from c45ens.cli.main import main
from c45ens.cli.options import from_options, model_options
from c45ens.datasets.domains.catalogue import DOMAINS
from c45ens.tree.settings import TreeSettings


def run(*arguments):
    return CliRunner().invoke(main, ["data", *map(str, arguments)])


def words(output):
    return [" ".join(line.split()) for line in output.splitlines()]


def test_list_names_every_domain_and_marks_the_stand_ins():
    first_words = {line.split()[0] for line in run("list").stdout.splitlines() if line}
    assert {name + "*" * bool(domain.stand_in) for name, domain in DOMAINS.items()} <= first_words


def test_show_prints_types_unknowns_classes_and_unused_columns(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text(
        "c,x,zip,day,k,note\np,1.5,01,2024-01-31,7,u\nq,?,02,2024-02-01,7,v\np,3,01,,7,w\n,4,01,,7,w\n"
    )
    result = run("show", path, "--target", "c", "--type", "zip=nominal", "--ignore", "note")
    assert {
        "x numeric 1 1.5 to 3",
        "zip nominal 0 '01' and '02'",
        "day date 1 2024-01-31 to 2024-02-01",
        "k numeric 0 unused: constant",
        "note unused: ignored",
        "p 2 66.7%",
    } <= set(words(result.stdout))
    assert "Left out 1 row" in result.stderr


def test_show_credits_a_domain():
    assert DOMAINS["iris"].credit[:30] in " ".join(run("show", "iris").stdout.split())


def test_a_bad_option_is_one_message():
    result = run("show", "iris", "--type", "x=words")
    assert result.exit_code == 1
    assert "--type: should be 'numeric', 'nominal' or 'date'" in result.stderr


def test_options_follow_the_fields_of_a_model():
    @click.command()
    @model_options(TreeSettings)
    def command(**values):
        assert from_options(TreeSettings, values) == TreeSettings(
            min_cases=5, subsets=True, variant="classic"
        )

    assert CliRunner().invoke(command, "--min-cases 5 --subsets --variant Classic").exit_code == 0
