"""What `help` shows for each public name is complete, agrees with the code, and runs."""

import ast
import dataclasses
import doctest
import inspect
import re
from typing import Self

import pytest
from sklearn.base import BaseEstimator

import goodsim
import goodsim.plot

PUBLIC = {name: getattr(goodsim, name) for name in goodsim.__all__ if name != "plot"}
PUBLIC |= {f"plot.{name}": getattr(goodsim.plot, name) for name in goodsim.plot.__all__}
PUBLIC["Dataset.sample"] = goodsim.Dataset.sample

ESTIMATORS = {
    name: each
    for name, each in PUBLIC.items()
    if inspect.isclass(each) and issubclass(each, BaseEstimator)
}
# The estimators' public methods, apart from those that scikit-learn defines.
METHODS = {
    f"{name}.{method_name}": method
    for name, estimator in ESTIMATORS.items()
    for method_name, method in inspect.getmembers(estimator, inspect.isfunction)
    if not method_name.startswith("_") and method.__module__.startswith("goodsim.")
}
DOCUMENTED = PUBLIC | METHODS
NO_DEFAULT = inspect.Parameter.empty


def sections(documented):
    """The text of each numpydoc section, by its title."""
    _, *parts = re.split(r"(?m)^(\w[\w ]*)\n-{3,}\n", inspect.cleandoc(documented.__doc__ or ""))
    return dict(zip(parts[::2], map(str.strip, parts[1::2]), strict=True))


def entries(section):
    """The type of each `name : type` that has an indented description below it."""
    found = re.findall(r"(?m)^(\w+(?:, \w+)*) : (.+)\n {4}\S", section)
    return {name: kind for names, kind in found for name in names.split(", ")}


def described(documented, title):
    """A section's entries, with those for which it refers to a place that describes them."""
    section = sections(documented).get(title, "")
    referred = re.findall(r"(?m)^(\w+(?:, \w+)*)\n {4}.*See `([\w.]+)`", section)
    if title == "Parameters":
        referred += re.findall(r"For (\w+(?: and \w+)?), see `([\w.]+)`", documented.__doc__)
    return entries(section) | {
        name: entries(sections(DOCUMENTED[place])[title])[name]
        for names, place in referred
        for name in re.split(", | and ", names)
    }


def defaults(documented):
    """Each named parameter's default."""
    if inspect.isclass(documented) and issubclass(documented, Exception):
        return {}
    found = {
        name: parameter.default
        for name, parameter in inspect.signature(documented).parameters.items()
        if name != "self"
        and parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
    }
    for field in dataclasses.fields(documented) if dataclasses.is_dataclass(documented) else ():
        if field.init and field.default_factory is not dataclasses.MISSING:
            found[field.name] = field.default_factory()
    return found


@pytest.mark.parametrize("name", PUBLIC)
def test_the_examples_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert ">>>" in sections(PUBLIC[name]).get("Examples", "")
    examples = doctest.DocTestParser().get_doctest(PUBLIC[name].__doc__, {}, name, None, 0)
    report = []
    result = doctest.DocTestRunner(verbose=False).run(examples, out=report.append)
    assert result.attempted
    assert not result.failed, "".join(report)
    assert not list(tmp_path.iterdir()), "An example wrote into the working folder."


@pytest.mark.parametrize("name", DOCUMENTED)
def test_each_parameter_is_described_with_its_default(name):
    kinds, expected = described(DOCUMENTED[name], "Parameters"), defaults(DOCUMENTED[name])
    assert kinds.keys() == expected.keys()
    for parameter, default in expected.items():
        _, has_default, written = kinds[parameter].partition(", default=")
        assert bool(has_default) == (default is not NO_DEFAULT), parameter
        if has_default:
            assert ast.literal_eval(written) == default, parameter


@pytest.mark.parametrize("name", DOCUMENTED)
def test_the_sections_are_there(name):
    documented = DOCUMENTED[name]
    returns_self = getattr(documented, "__annotations__", {}).get("return") is Self
    required = {
        "Returns": not (inspect.isclass(documented) or returns_self),
        "Attributes": name in ESTIMATORS,
    }
    found = sections(documented)
    assert [title for title, needed in required.items() if needed and not found.get(title)] == []


@pytest.mark.parametrize("name", ESTIMATORS)
def test_each_estimator_cites_its_source(name):
    assert re.search(r"(?s)(Sources?: |References\n).*\b(19|20)\d\d\b", ESTIMATORS[name].__doc__)


@pytest.mark.parametrize("name", ESTIMATORS)
def test_each_fitted_attribute_is_described(name):
    estimator = ESTIMATORS[name]
    arguments = [goodsim.IdentitySimilarity()] if "similarity" in defaults(estimator) else []
    data = goodsim.load_dataset("blobs", size=40)
    fitted = estimator(*arguments).fit(data.X.to_numpy(), data.y)
    learned = {
        each for each in dir(fitted) if re.fullmatch(r"[^_].*_", each) and hasattr(fitted, each)
    }
    assert described(estimator, "Attributes").keys() - {"feature_names_in_"} == learned
