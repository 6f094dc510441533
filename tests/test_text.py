from hypothesis import given
from hypothesis import strategies as st

from goodsim.text import first_few, short_names


def test_names_that_start_alike_keep_the_part_that_differs():
    start = "customer satisfaction score in "
    names = ["age", "a long name that is like no other", f"{start}2019", f"{start}2020"]
    assert short_names(names, 22) == [
        "age",
        "a long name that is l…",
        "customer satisfac…2019",
        "customer satisfac…2020",
    ]
    asked = [f"{start}{place} at your {stay} stay" for place in ("Rome", "Oslo") for stay in "12"]
    assert [name[-6:] for name in short_names(asked, 14)] == [
        "Rome 1",
        "Rome 2",
        "Oslo 1",
        "Oslo 2",
    ]


@given(st.lists(st.text("ab _\n", max_size=30), max_size=12), st.integers(6, 24))
def test_different_names_stay_different_and_fit(ends, most):
    names = [f"the same long start {end} and the same long end" for end in ends]
    short = short_names(names, most)
    assert len(set(short)) == len(set(names)) == len(set(zip(names, short, strict=True)))
    assert all(len(name) <= most for name in short)


def test_a_list_in_a_message_keeps_long_names_apart():
    start = "How satisfied were you, all things considered, " * 2 + "with the "
    said = first_few([f"{start}price", f"{start}staff", "age"], 1)
    assert said.endswith("…price' and 2 more")
