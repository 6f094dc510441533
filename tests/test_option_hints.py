from contextvars import copy_context

import pytest

from goodsim import option_hints


@pytest.mark.parametrize(
    ("front_end", "none", "two"),
    [
        (option_hints.PYTHON, "set missing to []", "set missing to ['?', 'n a']"),
        (option_hints.COMMAND_LINE, "give --missing ''", "give --missing '?' --missing 'n a'"),
        (
            option_hints.PAGE,
            "set “Cells that mean a gap” to “only blanks”",
            "set “Cells that mean a gap” to “?” and “n a”",
        ),
    ],
)
def test_a_list_of_markers_is_worded_for_each_front_end(front_end, none, two):
    context = copy_context()
    context.run(option_hints.front_end.set, front_end)
    said = [context.run(option_hints.set_option, "missing", each) for each in ([], ["?", "n a"])]
    assert said == [none, two]


def test_a_mark_on_the_command_line_stands_apart_from_the_sentence():
    context = copy_context()
    context.run(option_hints.front_end.set, option_hints.COMMAND_LINE)
    assert context.run(option_hints.set_option, "decimal", ".") == "give --decimal '.'"
