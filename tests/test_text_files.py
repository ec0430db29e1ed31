"""Text files read the same in each encoding that editors save."""

import random

import pytest
from support import cli

from lurker import Profile
from lurker._storage import decode_text

WESTERN = bytes(range(128, 256)).decode("cp1252", errors="ignore")


def test_a_short_file_with_any_one_windows_letter():
    for letter in WESTERN:
        for text in (letter, f'name = "{letter}"\n', f"#{letter}.#\n"):
            assert decode_text(text.encode("cp1252")) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_unicode_with_any_line_ending(encoding, ending):
    chance = random.Random(5)
    for _ in range(200):
        text = "".join(
            chance.choices(WESTERN + "Дозор番兵👻" + "a \n" * 40, k=chance.randint(1, 30))
        )
        mark = "\ufeff" if "16" in encoding else ""
        assert decode_text((mark + text.replace("\n", ending)).encode(encoding)) == text


def test_a_wrong_declaration_or_a_stray_byte_spoils_nothing_else():
    text = '<?xml version="1.0" encoding="koi8-r"?><map name="Grüße"/>'
    assert decode_text(text.encode("utf-8")) == decode_text(text.encode("cp1252")) == text
    assert decode_text(text.encode("cp1252") + b"\x81").startswith(text)


def test_an_empty_file_gets_one_message(tmp_path):
    (tmp_path / "map.txt").touch()
    (line,) = cli("info", tmp_path / "map.txt").stderr.splitlines()
    assert "The file is empty" in line


@pytest.mark.parametrize("code_page", ["cp1251", "cp1252", "ascii"])
def test_a_profile_redirected_to_a_file_is_utf8_whatever_the_code_page(tmp_path, code_page):
    (tmp_path / "a.toml").write_text('extends = "zombie"\nname = "Упырь é"\n', encoding="utf-8")
    printed = cli("profile", tmp_path / "a.toml", env={"PYTHONIOENCODING": code_page}).stdout
    (tmp_path / "copy.toml").write_text(printed, encoding="utf-8")
    assert Profile.load(tmp_path / "copy.toml") == Profile.load(tmp_path / "a.toml")
    assert "Упырь é" in printed
