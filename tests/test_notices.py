import re
import runpy
import shutil
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[1]
NOTICES = (CHECKOUT / "THIRD-PARTY-NOTICES.txt").read_text("utf-8")


@pytest.mark.skipif(not shutil.which("cargo"), reason="needs Cargo")
def test_notices_name_every_linked_crate_at_its_locked_version():
    script = runpy.run_path(str(CHECKOUT / "scripts/third_party_notices.py"))
    own = ("tsadscore", "tsadscore-python")
    linked = {(name, version) for name, version in script["linked_crates"]() if name not in own}
    named = set(re.findall(r"^- (\S+) (\d\S+) \(", NOTICES.partition("====")[0], re.MULTILINE))
    assert "pyo3" in dict(linked)
    assert named == linked, "run python scripts/third_party_notices.py"


def test_notices_cover_the_bundled_c_source_of_mimalloc():
    assert "Microsoft Corporation, Daan Leijen" in NOTICES


def test_notices_hold_no_machine_paths_or_registry_hosts():
    assert not re.search(r"\.cargo|crates\.io|registry[+/]|/home/|/root/|/Users/", NOTICES)
