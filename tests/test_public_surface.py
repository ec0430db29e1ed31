"""Programs written against a release keep working."""

import reference
import surface


def test_nothing_public_is_lost_or_changed():
    kept = surface.kept()
    assert len(kept) > 500
    assert sorted(kept - surface.facts()) == []


def test_all_that_is_public_is_on_the_list():
    assert sorted(surface.facts() - surface.kept()) == [], "run: python tests/surface.py"


def test_the_reference_is_up_to_date():
    assert reference.PAGE.read_text("utf-8") == reference.text(), "run: python tests/reference.py"
