"""The date patterns that ARFF files declare."""

import numpy as np
import pandas as pd
import pytest

from c45ens.datasets.parsing.java_dates import by_java_pattern


@pytest.mark.parametrize(
    ("pattern", "value", "moment"),
    [
        ("HH:mm", "14:30", "1970-01-01 14:30"),
        ("yyMMdd", "400229", "1940-02-29"),
        ("d/M/yy", "1/2/2003", "2003-02-01"),
        ("ss.S", "01.5", "1970-01-01 00:00:01.005"),
        ("yyyy-DDD", "2024-060", "2024-02-29"),
        ("EEE, d MMM yyyy h 'o''clock' a Z", "Wed, 4 July 2001 12 o'clock AM -0730", "2001-07-04 07:30"),
        ("MM/dd/yyyy", "25/01/2024", None),
        ("dd/MM/yyyy", "2024-01-25", None),
        ("yyyy-MM-dd", "2023-02-29", None),
    ],
)
def test_java_date_patterns(pattern, value, moment):
    expected = pd.Timestamp(moment).timestamp() if moment else np.nan
    np.testing.assert_array_equal(by_java_pattern([value, "never"], pattern), [expected, np.nan])
