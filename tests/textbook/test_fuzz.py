"""Any text in a question gives a solution or an InputError."""

import random

import leastline as ll

PIECES = [
    *"xyXYuv0123456789+-*/=().,; ^e?%",
    "sqrt(",
    "√",
    "²",
    "−",
    "1e99",
    "ŷ",
    "((((((((",
    "/0",
    "\0",
    "٣",
    "½",
]


def test_mangled_equations_and_givens():
    rng, names, solved = random.Random(0), list(ll.choices()["givens"]), 0

    def mangled(text):
        letters = list(text)
        for _ in range(rng.randrange(3)):
            letters.insert(rng.randrange(len(letters) + 1), rng.choice(PIECES))
        return "".join(letters)

    for _ in range(300):
        for givens in (
            {"lines": [mangled("3x-2y=5"), mangled("x-4y=7")]},
            {"coding": mangled("u=(x-60)/4"), "slope": 2},
            {name: mangled(rng.choice(["0.5", "4", "1,2,4"])) for name in rng.sample(names, 3)},
        ):
            try:
                solved += bool(ll.solve(**givens).render())
            except ll.InputError as error:
                assert "\0" not in str(error)
    assert 100 < solved < 800
