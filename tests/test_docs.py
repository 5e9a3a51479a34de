"""The blocks of the docs that are not doctests."""

import re
from pathlib import Path

import pytest

MIGRATION = (Path(__file__).parents[1] / "docs" / "migration.md").read_text(encoding="utf-8")
OLD_AND_NEW_IMPORTS = re.findall(r"```diff\n(.*?)```", MIGRATION, re.DOTALL)


def test_each_package_has_its_change_of_imports():
    assert len(OLD_AND_NEW_IMPORTS) == len(
        re.findall(r"^Compared with version ", MIGRATION, re.MULTILINE)
    )


@pytest.mark.parametrize("diff", OLD_AND_NEW_IMPORTS)
def test_the_new_imports_give_the_names_of_the_old(diff):
    old, new = {}, {}
    for line in diff.splitlines():
        exec(line[1:], old if line[0] == "-" else new)
    assert old.keys() == new.keys()
