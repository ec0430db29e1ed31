"""The notes, what they lead to, and the words on the screen."""

from __future__ import annotations

from typing import Literal, NamedTuple

Kind = Literal["note", "mask", "cell"]


class Note(NamedTuple):
    """A page that somebody left, and the places that it tells of."""

    title: str
    text: str
    leads_to: tuple[str, ...]


NOTES = {
    "roadside": Note(
        "A page from a constable's notebook",
        "To whoever comes up the south lane: put out your light.\n\n"
        "The small ones only look. But when one has had a good look at you it screams, and then "
        "the tall one lets her dogs down. Nobody has outrun them. Get a wall or a hedge between "
        "you and them, then lie low in the bracken until they go home. Indoors, shut the door and "
        "get behind a curtain.\n\n"
        "Dr Ashby believes that she can be killed. His surgery is the brick house on the west "
        "lane. I am going there now.\n\n"
        "P.C. Harker",
        ("surgery",),
    ),
    "surgery": Note(
        "Dr Ashby's day book",
        "Harker did not arrive.\n\n"
        "Shells do nothing to her. But the flasks that she feeds on fly to her like pins to a "
        "magnet, and a cracked one burns through that armour. Three should do it. Get close, and "
        "throw high.\n\n"
        "The gunners took one to Mill Hollow, in the east, before the gas came down on them. Take "
        "my mask: I have coughed too long to need it. A second flask is with the vicar, in "
        "the gallery of the church.",
        ("hollow", "gallery"),
    ),
    "gallery": Note(
        "Written inside a hymn book",
        "Third night. It hums, and I think that she hears it.\n\n"
        "From the tower I saw a flask like this one, lying under the mouth of the cylinder in "
        "the pit to the north-east. The red weed has grown over the men who went to fetch it.\n\n"
        "I rang the bell so that the school could get away, and every one of those things turned "
        "to the sound. They are curious. Even a thrown stone will turn them.\n\n"
        "There is something on the stair.",
        ("crater", "surgery"),
    ),
    "hollow": Note(
        "A gunner's letter, not posted",
        "Dear Nell,\n\n"
        "We hit her twice and she did not so much as look round. The lieutenant has one of their "
        "bottles, and says that two more bottles lie in the church and in the pit. He means "
        "to bowl it at her. If he misses, he says, he will pick it up and have another go.\n\n"
        "Keep clear of her red lamp. It is not only a lamp.\n\n"
        "There is a green mist coming down the hill. It smells of pears.",
        ("gallery", "crater"),
    ),
    "inn": Note(
        "Chalked on the slate of the Plough",
        "They have learnt to break the doors, and the small ones look in at the windows.\n\n"
        "Walk, and they hear you across the street. Run, and they hear you across the green. On "
        "hands and knees I have been close enough to touch one. Stay out of the firelight.\n\n"
        "The doctor has a mask for the gas, if he has not used it.\n\n"
        "All debts forgiven.",
        ("surgery",),
    ),
}

THINGS: tuple[tuple[Kind, str], ...] = (
    *(("note", place) for place in NOTES),
    ("mask", "surgery"),
    ("cell", "hollow"),
    ("cell", "gallery"),
    ("cell", "crater"),
)

PLACE_NAMES = {
    "roadside": "Note",
    "surgery": "Surgery",
    "gallery": "Church",
    "hollow": "Hollow",
    "crater": "Pit",
    "thrown": "Cell",
}
PROMPTS: dict[Kind, str] = {"note": "Read", "mask": "Take the gas mask", "cell": "Take the cell"}
WOUNDS = (
    "She is steaming, and she knows where you are. Hide!",
    "She is pouring smoke. One more.",
    "",
)
DEATHS = {
    "chaser": "The chasers brought you down.\nGet out of sight, then crouch in the bracken.",
    "chaser, in a house": "The chasers brought you down.\n"
    "Shut the doors, and hide behind the curtain by the chimney before they break in.",
    "chaser, in the church": "The chasers brought you down.\n"
    "Shut a door on them, and leave by the other while they break it.",
    "mother": "The heat ray found you.\nWhen her eye flares, get something solid between you.",
    "fire": "You burned.\nThe fires are as real as anything else here.",
    "gas": "The gas filled your lungs.\nThere is a mask in the surgery on the west lane.",
}
VICTORY = (
    "The horn stops. All over the parish the small lamps go out, one by one. "
    "Somewhere behind the church a blackbird tries a note."
)
