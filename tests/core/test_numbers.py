import pytest

from rocviz.core.errors import InputError
from rocviz.core.numbers import one_in, parse_share, percent, significant


@pytest.mark.parametrize(
    ("share", "text"),
    [
        (0, "0%"),
        (1, "100%"),
        (0.914, "91%"),
        (0.0005, "0.05%"),
        (0.9996, "99.96%"),
        (1e-12, "1e-10%"),
    ],
)
def test_no_rate_rounds_to_none_or_all(share, text):
    assert percent(share) == text


@pytest.mark.parametrize(
    ("value", "text"),
    [(0.21219, "0.212"), (12345.6, "12,346"), (-0.00012, "-0.00012"), (100.0, "100")],
)
def test_significant_digits(value, text):
    assert significant(value) == text


def test_a_typed_percentage_is_echoed_as_odds():
    assert parse_share("0.17%") == parse_share("0,0017") == 0.0017
    assert [one_in(share) for share in (0.0017, 0.75, 0.64)] == ["1 in 588", "3 in 4", "64 in 100"]
    with pytest.raises(InputError, match="not a share"):
        parse_share("rare%")
