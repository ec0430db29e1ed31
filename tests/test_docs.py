"""The code in the manual runs, and its links lead somewhere."""

import re

import pytest
from support import ROOT, python

import lurker

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def code_of(page):
    return "\n".join(re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.M | re.S))


def prose_of(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.M | re.S)


@pytest.mark.parametrize("page", [*filter(code_of, PAGES)], ids=lambda page: page.name)
def test_the_code_of_a_page_runs(page, tmp_path):
    (tmp_path / "page.py").write_text(code_of(page), "utf-8")
    result = python("page.py", cwd=tmp_path)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    broken = []
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(page)):
        goal = page.parent / path if path else page
        if not goal.exists():
            broken.append(path)
        elif anchor:
            titles = re.findall(r"^#+ (.*)", prose_of(goal), re.M)
            if anchor not in {re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles}:
                broken.append(f"{path}#{anchor}")
    assert not broken


def test_the_names_offered_to_people_from_other_engines_exist():
    page = prose_of(ROOT / "docs" / "coming-from.md")
    level = lurker.Level.from_grid(["..."])
    world, profile = lurker.World(level), lurker.Profile()
    owners = {"lurker": lurker, "level": level, "world": world, "nav": level.navmesh()}
    owners |= {"enemy": world.spawn(profile, (1.5, 0.5)), "tactics": lurker.tactics}
    owners |= {"link": world.add_link((0.5, 0.5), (2.5, 0.5))}
    owners |= {name: getattr(profile, name) for name in ("body", "movement", "sight")}
    names = re.findall(rf"`({'|'.join(owners)})\.(\w+)", page)
    assert len(names) > 40
    assert [name for name in names if not hasattr(owners[name[0]], name[1])] == []


def test_the_table_of_events_has_every_one():
    page = prose_of(ROOT / "docs" / "world.md")
    kinds = [getattr(lurker, name) for name in lurker.__all__]
    events = [it for it in kinds if isinstance(it, type) and lurker.Event in it.__bases__]
    assert len(events) > 20
    assert [kind.__name__ for kind in events if f"`{kind.__name__}`" not in page] == []


def test_every_page_is_listed_in_the_readme():
    readme = prose_of(PAGES[0])
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name}" not in readme] == []
