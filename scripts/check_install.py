"""Installs tsadscore as its users do, outside the checkout, and runs the README's example.

Each source is built once, by the first interpreter. The result is installed for every interpreter
and NumPy in an environment that holds nothing else. `wheel` and `sdist` see the working tree;
`git`, `crate` and `docs` see the last commit. `docs` runs the shell blocks of the README and docs.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
PACKAGES = ("wheel", "sdist", "git")
SOURCES = (*PACKAGES, "crate", "docs")
# CI runs this itself.
COMMAND_OF_CI = "make test"
# NumPy 1.26 has no wheels for later Pythons.
LAST_PYTHON_OF_NUMPY_1 = (3, 12)

PROBE = """
import doctest, importlib.metadata, pathlib, platform, sys
import numpy, tsadscore

installed = {package.name for package in importlib.metadata.distributions()}
assert installed - {"pip", "setuptools"} == {"numpy", "tsadscore"}, installed
folder = pathlib.Path(tsadscore.__file__).resolve().parent
assert folder.is_relative_to(pathlib.Path(sys.prefix).resolve()), folder
assert (folder / "py.typed").is_file() and (folder / "_core.pyi").is_file()
files = {file.name: file for file in importlib.metadata.files("tsadscore")}
assert "LICENSE" in files and "mimalloc" in files["THIRD-PARTY-NOTICES.txt"].read_text("utf-8")

readme = doctest.testfile(
    sys.argv[1],
    module_relative=False,
    encoding="utf-8",
    optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE,
)
assert readme.attempted and not readme.failed, readme

labels = {name: [0, 1, 0, 1] for name in "abc"}
scores = {"detector": {name: [0.1, 0.4, 0.5, 0.8] for name in labels}}
board = tsadscore.leaderboard(labels, scores)
needs = {
    "plot": lambda: tsadscore.plot.roc([0, 1], [0.1, 0.9]),
    "progress": lambda: tsadscore.leaderboard(labels, scores, progress=True),
    "pandas": board.to_frame,
    "polars": lambda: board.to_frame("polars"),
    "pyarrow": lambda: board.to_frame("pyarrow"),
}
declared = importlib.metadata.metadata("tsadscore").get_all("Provides-Extra")
for extra, call in needs.items():
    assert extra in declared, extra
    try:
        call()
    except ImportError as error:
        assert f"[{extra}]" in str(error), error
    else:
        raise AssertionError(f"no ImportError without the extra {extra}")
print(f"Python {platform.python_version()}, NumPy {numpy.__version__}")
"""

EMBEDDER_MANIFEST = """
[package]
name = "embedder"
edition = "2024"

[dependencies]
tsadscore = {{ git = "{url}", rev = "{commit}" }}

[workspace]
"""

EMBEDDER = """
fn main() -> tsadscore::Result<()> {
    let area = tsadscore::roc_auc(&[0, 1, 0, 1], &[0.1, 0.4, 0.5, 0.8])?;
    assert_eq!(area, 0.75);
    Ok(())
}
"""


def run(*command: str | Path, cwd: Path) -> str:
    """The command's output. A failure ends the script with everything that it printed."""
    env = {
        key: value
        for key, value in os.environ.items()
        if key not in ("PYTHONPATH", "PYO3_PYTHON", "VIRTUAL_ENV")
    }
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"failed: {' '.join(map(str, command))}\n{done.stdout}{done.stderr}")
    return done.stdout.strip()


def pip(python: Path, *arguments: str | Path) -> None:
    run(python, "-m", "pip", *arguments, cwd=python.parent)


def new_environment(interpreter: str, folder: Path) -> Path:
    run(interpreter, "-m", "venv", folder, cwd=folder.parent)
    return folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def last_commit() -> str:
    return run("git", "rev-parse", "HEAD", cwd=CHECKOUT)


def build_wheel(source: str, python: Path, folder: Path) -> Path:
    """The wheel that pip makes of that source on its way to installing it."""
    origin: str | Path = CHECKOUT
    if source == "sdist":
        pip(python, "install", "build")
        run(python, "-m", "build", "--sdist", "--outdir", folder, CHECKOUT, cwd=folder.parent)
        (origin,) = folder.glob("*.tar.gz")
    elif source == "git":
        origin = f"git+{CHECKOUT.as_uri()}@{last_commit()}"
    # Cargo goes by the files' times, and would take another source's build for this one's.
    run("cargo", "clean", "--release", "-p", "tsadscore", "-p", "tsadscore-python", cwd=CHECKOUT)
    pip(python, "wheel", "--no-deps", "--wheel-dir", folder, origin)
    (wheel,) = folder.glob("*.whl")
    return wheel


def numpy_versions(interpreter: str) -> list[str]:
    question = f"import sys; print(sys.version_info[:2] <= {LAST_PYTHON_OF_NUMPY_1})"
    has_numpy_1 = run(interpreter, "-c", question, cwd=CHECKOUT) == "True"
    return ["1.26.*", "2.*"] if has_numpy_1 else ["2.*"]


def check_package(sources: list[str], interpreters: list[str], work: Path) -> None:
    builder = new_environment(interpreters[0], work / "builder")
    wheels = {source: build_wheel(source, builder, work / source) for source in sources}
    probe = work / "probe.py"
    probe.write_text(PROBE)
    for number, interpreter in enumerate(interpreters):
        for numpy in numpy_versions(interpreter):
            python = new_environment(interpreter, work / f"user-{number}-{numpy[0]}")
            for source, wheel in wheels.items():
                pip(python, "install", "--no-compile", wheel, f"numpy=={numpy}")
                versions = run(python, "-I", "-W", "error", probe, CHECKOUT / "README.md", cwd=work)
                print(f"ok  {source:5}  {versions}", flush=True)
                pip(python, "uninstall", "--yes", "tsadscore")


def check_crate(folder: Path) -> None:
    (folder / "src").mkdir(parents=True)
    manifest = EMBEDDER_MANIFEST.format(url=CHECKOUT.as_uri(), commit=last_commit())
    (folder / "Cargo.toml").write_text(manifest)
    (folder / "src/main.rs").write_text(EMBEDDER)
    run("cargo", "run", cwd=folder)
    tree = run("cargo", "tree", "--prefix", "none", cwd=folder)
    crates = {line.split()[0] for line in tree.splitlines()} - {"embedder", "tsadscore"}
    if any(word in crate for crate in crates for word in ("pyo3", "python", "numpy")):
        sys.exit(f"the crate depends on Python:\n{tree}")
    print(f"ok  crate  depends on {', '.join(sorted(crates))}", flush=True)


def check_docs(interpreter: str, work: Path) -> None:
    clone, user = work / "clone", work / "user"
    run("git", "clone", CHECKOUT, clone, cwd=work)
    run("cargo", "new", "--vcs", "none", user, cwd=work)
    # Unoptimised builds keep the many installs short.
    setup = (
        "export BROWSER=true CARGO_PROFILE_RELEASE_OPT_LEVEL=0 CARGO_PROFILE_RELEASE_LTO=off\n"
        'export CARGO_TARGET_DIR="$CARGO_TARGET_DIR/docs" PATH="$0:$PATH"\n'
    )
    python = new_environment(interpreter, work / "reader")
    for page in [clone / "README.md", *sorted(clone.glob("docs/*.md"))]:
        blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)
        for line in "".join(blocks).splitlines():
            if not line.startswith(COMMAND_OF_CI):
                command = re.sub("/?path/to/tsadscore", str(clone), line)
                folder = clone if page.parent == clone else user
                run("bash", "-ec", setup + command, python.parent, cwd=folder)
                if line.startswith("pip install"):
                    run(python, "-I", "-c", "import tsadscore", cwd=work)
                    pip(python, "uninstall", "--yes", "tsadscore")
                print(f"ok  docs   {line.partition('#')[0]}", flush=True)


def find_interpreter(name: str) -> str:
    if path := shutil.which(name):
        return os.path.abspath(path)
    raise argparse.ArgumentTypeError(f"{name} is not a program")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", nargs="*", type=find_interpreter, help="default: this one")
    parser.add_argument("--source", action="append", choices=SOURCES, help="default: all")
    parser.add_argument("--target-dir", help="where Cargo keeps compiled dependencies between runs")
    arguments = parser.parse_args()
    sources, interpreters = arguments.source or SOURCES, arguments.python or [sys.executable]
    with tempfile.TemporaryDirectory(prefix="tsadscore-") as work:
        os.environ["CARGO_TARGET_DIR"] = os.path.abspath(arguments.target_dir or f"{work}/target")
        if packaged := [source for source in PACKAGES if source in sources]:
            check_package(packaged, interpreters, Path(work))
        if "crate" in sources:
            check_crate(Path(work) / "embedder")
        if "docs" in sources:
            check_docs(interpreters[0], Path(work))


if __name__ == "__main__":
    main()
