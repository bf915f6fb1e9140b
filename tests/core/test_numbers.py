import pytest

from rocviz.core.errors import InputError
from rocviz.core.numbers import one_in, parse_numbers, parse_share, percent, significant
from rocviz.decision.options import request_from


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


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("1,5", (1.5,)),
        ("0,300", (0.3,)),
        ("1,500", (1500,)),
        ("1, 5", (1, 5)),
        ("1,2,5", (1, 2, 5)),
        ("0.5,1", (0.5, 1)),
        ("0,5; 1,5 2,", (0.5, 1.5, 2)),
        ("1,000, −2,5", (1000, -2.5)),
    ],
)
def test_a_comma_groups_thousands_marks_decimals_or_parts_a_list(text, numbers):
    assert parse_numbers(text) == numbers


def test_library_and_pages_read_a_number_alike():
    request = request_from({"prior": "0,3%", "cost_fn": "1,5", "volume": "300,000"}, None)
    assert request.conditions.prior == parse_share("0,3", in_percent=True) == 0.003
    assert (request.conditions.cost_fn, request.volume) == (1.5, 300_000)
    assert parse_share("1 in 2,000") == parse_share("1/2000", in_percent=True) == 0.0005
