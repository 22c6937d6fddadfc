"""The manual's examples run, its flags exist, and its links lead somewhere.

The `sh` and `python` blocks of a page run in order, in one empty folder. A block that starts with a comment
"# Needs ..." cannot run there, so only the names in it are checked.
"""
import os
import re
import signal
import subprocess
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from pytest import MonkeyPatch, mark

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
MAN_PAGES = sorted(ROOT.glob("resources/man/*.1"))
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FLAG = re.compile(r"(?<![\w-])--[a-z][a-z0-9-]*")
LANGUAGES_NOT_RUN = {"", "cmake", "cpp", "csv", "json", "latex"}
SOURCES_OF_PROGRAMS = {"lbp-workbench": "app/workbench/main.cpp", "lbpw-get-network": "app/python/lbpw/get_network.py"}


def name_of(page: Path) -> str:
    return page.name


def text_of(page: Path) -> str:
    """A man page's examples become a block of Markdown."""
    text = page.read_text(encoding="utf-8")
    if page in MAN_PAGES:
        return text.replace("\\-", "-").replace(".EX\n", "```sh\n").replace(".EE\n", "```\n")
    return text


def examples_of(page: Path) -> list[tuple[str, str]]:
    return [(language, code) for language, code in BLOCK.findall(text_of(page))
            if language not in LANGUAGES_NOT_RUN and not code.startswith("# Needs ")]


def run_shell(code: str, log: Path) -> None:
    assert not re.search(r"\b(sudo|apt|pip|cmake|scripts/|lbpw-get-network|lbp-workbench)", code), \
        f"This block would install, build or open a window. Start it with '# Needs ...':\n{code}"
    path = f"{Path(os.environ['LBPW']).parent}{os.pathsep}{os.environ['PATH']}"
    with log.open("w") as output:
        shell = subprocess.Popen(["bash", "-euxo", "pipefail", "-c", code], stdin=subprocess.DEVNULL, stdout=output,
                                 stderr=output, env={**os.environ, "PATH": path}, start_new_session=True)
    try:
        assert shell.wait(timeout=300) == 0, log.read_text()
    finally:
        with suppress(ProcessLookupError):  # A watcher must not outlive a block that failed.
            os.killpg(shell.pid, signal.SIGKILL)


@mark.parametrize("page", [page for page in PAGES + MAN_PAGES if examples_of(page)], ids=name_of)  # type: ignore[misc]
def test_the_examples_run(page: Path, tmp_path: Path, monkeypatch: MonkeyPatch) -> None:
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    names: dict[str, Any] = {}
    for language, code in examples_of(page):
        if language == "python":
            exec(compile(code, f"<{page.name}>", "exec"), names)
        else:
            assert language == "sh"
            run_shell(code, tmp_path / "log")


@cache
def help_of(*subcommand: str) -> str:
    command = [os.environ["LBPW"], *subcommand, "--help"]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def subcommands() -> list[str]:
    return re.findall(r"^  ([a-z-]+)  ", help_of().split("Subcommands:")[1], re.MULTILINE)


def flags_of(words: list[str]) -> set[str] | None:
    """The flags that a command takes, if it is one of ours. Fails if its subcommand or script does not exist."""
    program = words[0]
    if program == "lbpw" and len(words) > 1 and re.fullmatch(r"[a-z][a-z-]*", words[1]):
        assert words[1] in subcommands()
        return set(FLAG.findall(help_of(words[1])))
    if program in subcommands():
        return set(FLAG.findall(help_of(program)))
    if "NAME" in program:
        return None
    if program.startswith("bench_"):
        program = f"benchmarks/{program.removeprefix('bench_')}.cpp"
    program = SOURCES_OF_PROGRAMS.get(program, program)
    if not re.match(r"(app|benchmarks|scripts)/[\w/.-]+$", program):
        return None
    assert (ROOT / program).exists()
    if (ROOT / program).is_dir() or program.startswith("scripts/"):  # The scripts hand their flags on.
        return None
    # Qt declares an option without its dashes.
    declared = re.findall(r'(?:"--|QCommandLineOption \w+\{")([a-z][a-z0-9-]*)', (ROOT / program).read_text())
    return {f"--{name}" for name in [*declared, "help", "version"]}


@mark.parametrize("page", PAGES, ids=name_of)  # type: ignore[misc]
def test_every_command_has_its_program_and_flags(page: Path) -> None:
    text = text_of(page)
    commands = re.findall(r"`([^`]+)`", BLOCK.sub("", text))
    for language, code in BLOCK.findall(text):
        if language == "python":
            compile(code, f"<{page.name}>", "exec")
        elif language == "sh":
            commands += re.split(r"\n|&&|[;|]", re.sub(r"#.*|\\\n", "", code))
    for command in commands:
        words = command.removeprefix("python3 ").split()
        if words and (known := flags_of(words)) is not None:
            assert set(FLAG.findall(command)) <= known, command


def test_the_manual_and_the_program_have_the_same_flags() -> None:
    known = set(FLAG.findall(help_of() + "".join(map(help_of, subcommands()))))
    # A flag with no program before it belongs to lbpw, except where the subject is building.
    alone = [code for page in PAGES if page.name != "install.md"
             for code in re.findall(r"`([^`]+)`", BLOCK.sub("", text_of(page))) if code.startswith("--")]
    assert set(FLAG.findall(" ".join([*alone, text_of(ROOT / "resources/man/lbpw.1")]))) - known == set()
    assert known - set(FLAG.findall(text_of(ROOT / "docs/command-line.md"))) == set()


def anchors_of(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", text_of(page)), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(link: str, page: Path) -> bool:
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    return target.exists() and (not anchor or anchor in anchors_of(target))


def links_of(page: Path) -> list[str]:
    return re.findall(r"\]\((?!https?:)([^)]+)\)", BLOCK.sub("", text_of(page)))


@mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=name_of)  # type: ignore[misc]
def test_every_link_leads_somewhere(page: Path) -> None:
    assert [link for link in links_of(page) if not leads_somewhere(link, page)] == []


def test_the_readme_lists_every_page_and_every_picture_is_shown() -> None:
    index = text_of(ROOT / "README.md").split("## Manual")[1]
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in index] == []
    shown = {Path(link).name for page in PAGES for link in links_of(page)}
    assert {picture.name for picture in ROOT.glob("docs/images/*")} - shown == set()


def test_the_code_points_only_to_pages_and_headings_that_exist() -> None:
    sources = [file for folder in ("app", "core", "include", "ui") for file in (ROOT / folder).rglob("*")
               if file.suffix in (".cpp", ".hpp", ".py")]
    topics = {topic for file in sources for topic in re.findall(r'(?:"|docs/)([a-z-]+\.md(?:#[\w-]+)?)', text_of(file))}
    assert topics
    assert [topic for topic in topics if not leads_somewhere(topic, PAGES[1])] == []
