"""The manual's code runs, its links resolve, and its reference names the whole API."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import jaxtile

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def read(page):
    return page.read_text(encoding="utf-8")


def python_blocks(page):
    """Padded, so that a traceback gives the page's own lines. An indented block is a fragment."""
    text = read(page)
    return [
        "\n" * text.count("\n", 0, block.start(3)) + block[3]
        for block in FENCE.finditer(text)
        if block[2] == "python" and not block[1]
    ]


def prose(page):
    return FENCE.sub("", read(page))


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    targets = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`]*`", "", prose(page)))
    return [target for target in targets if "://" not in target]


@pytest.mark.parametrize(
    "page",
    [PAGES[0], *(pytest.param(page, marks=pytest.mark.medium) for page in PAGES[1:])],
    ids=lambda page: page.name,
)
def test_the_code_runs(page):
    blocks = python_blocks(page)
    assert len(blocks) == read(page).count("\n```python\n")
    namespace = {"__name__": "__main__"}
    for block in blocks:
        exec(compile(block, str(page), "exec"), namespace)


@pytest.mark.slow
@pytest.mark.release
def test_the_code_runs_on_one_device():
    """The suite has four devices, and a laptop has one."""
    flags = re.sub(r"--xla_force_host_platform_device_count=\d+", "", os.environ["XLA_FLAGS"])
    script = (
        "import warnings, jax, jaxtile; from tests import test_docs as docs\n"
        "assert jax.device_count() == 1; warnings.simplefilter('error', jaxtile.BudgetWarning)\n"
        "for page in docs.PAGES: docs.test_the_code_runs(page)"
    )
    env = os.environ | {"XLA_FLAGS": flags.strip(), "JAX_PLATFORMS": "cpu"}
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, env=env, check=True)


@each_page
def test_links_resolve(page):
    def resolves(link):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        return target.exists() and (not anchor or anchor in anchors(target))

    assert [link for link in links(page) if not resolves(link)] == []


def test_the_readme_links_to_every_page():
    assert {f"docs/{page.name}" for page in PAGES[1:]} <= set(links(PAGES[0]))


@pytest.mark.parametrize(
    "module", [jaxtile, jaxtile.ir, jaxtile.report, jaxtile.schedule], ids=lambda m: m.__name__
)
def test_the_reference_names_everything_public(module):
    names = re.findall(r"`([\w.]+)[`(]", prose(ROOT / "docs" / "api.md"))
    named = {part for name in names for part in name.split(".")}
    assert set(module.__all__) - named == set()
