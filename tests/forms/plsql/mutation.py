"""Sound text, damaged a word at a time."""

import re

from hypothesis import strategies as st

_NOISE = [*"()';,\"/\n", "/*", "q'[", " END ", " SELECT ", "\n/\n"]


@st.composite
def mutations(draw, texts):
    words, others = (re.findall(r"\w+|\W", draw(st.sampled_from(texts))) for _ in range(2))
    for _ in range(draw(st.integers(1, 4))):
        at = draw(st.integers(0, len(words)))
        words[at : at + draw(st.integers(0, 5))] = draw(
            st.lists(st.sampled_from(_NOISE + others), max_size=2)
        )
    return "".join(words)
