"""What each reading option says of itself, and what the interfaces make of that."""

import pytest

from c45ens.cli.messages import as_flag
from c45ens.common.errors import Option
from c45ens.datasets.loading import load_dataset
from c45ens.datasets.options import ReadOptions
from tests.samples import c45ens


@pytest.mark.parametrize("name", ReadOptions.model_fields)
def test_predict_offers_all_but_the_options_that_a_model_has_settled(name):
    flag = f"  {as_flag(Option(name))} "
    assert flag in c45ens("fit", "--help").stdout
    assert (flag in c45ens("predict", "--help").stdout) == (name not in ReadOptions.training_only())


def test_a_repeated_flag_is_named_for_one_value():
    assert as_flag(Option("types", {"zip": "nominal"})) == "--type zip=nominal"


@pytest.mark.parametrize(
    ("option", "advice"),
    [
        (Option("types", {"zip": "nominal"}), "`X['zip'].astype('category')`"),
        (Option("ignore", ["id"]), "`X.drop(columns=['id'])`"),
        (Option("unknown"), "`X.replace([...], numpy.nan)`"),
        (Option("dates", "day-first"), "`pandas.to_datetime(..., dayfirst=True)`"),
        (Option("types"), None),
        (Option("sheet"), None),
        (Option("min_cases", 5), None),
    ],
)
def test_the_advice_for_a_frame(option, advice):
    assert ReadOptions.frame_advice(option) == advice


def test_a_domains_test_rows_have_no_say_in_a_type_that_the_user_gives():
    assert not ReadOptions(ignore=["a"], weighting="counts").changes_schema
    name = load_dataset("satimage").schema.names[0]
    data = load_dataset("satimage", ReadOptions(types={name: "nominal"}))
    trained = set(data.X[data.is_training, 0].tolist())
    assert len(data.schema.attributes[0].levels) == len(trained)
