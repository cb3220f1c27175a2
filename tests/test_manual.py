import re
from pathlib import Path

import pytest

import eyemap_core

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_python_examples_run(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"), re.DOTALL)
    exec("\n".join(examples), {})
    assert capsys.readouterr().out.startswith("usable\n")


@pytest.mark.parametrize("name", eyemap_core.__all__)
def test_each_public_name_exists_and_is_documented(name):
    assert getattr(eyemap_core, name)
    assert name in (ROOT / "docs/python.md").read_text("utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
