"""Seeded tag soup: markup that is misnested, misplaced and cut short."""

TAGS = (
    "a b i font nobr p div span li ul dd dt h1 h2 pre form button table caption colgroup col tbody "
    "thead tr td th select option optgroup input hr br img image svg math mi desc foreignObject g "
    "linearGradient annotation-xml template object marquee ruby rt rb noscript head body html "
    "meta o:p ix:nonFraction"
).split()
RAW_TAGS = ["title", "textarea", "script", "style", "xmp", "iframe", "frameset", "frame"]
ATTRIBUTES = [
    *[""] * 12,
    *["/", " id=a", ' id="1 x"', " id='b:c' id=d", " color=red", " type=hidden", " viewbox='>'"],
    *[" encoding=text/html", ' title="&amp;\r\n&copy=1"', " x = y z", " =a", ' a="b"c'],
]
TEXTS = [
    *["x", "1,234", " ", "\n", "\r\n", "é", "&amp;", "&notit;", "&#x41", "&#0;", "&#150;", "< "],
    *["<!--c-->", "<!-->", "<!--a--!>", "<!x>", "</ y>", "<!DOCTYPE html>", "<![CDATA[z]]>", ">"],
]


def soup(random, length=14):
    tags = random.sample(TAGS, random.randint(3, 9))
    if random.random() < 0.2:
        tags.append(random.choice(RAW_TAGS))
    parts = []
    for _ in range(random.randint(1, length)):
        dice = random.random()
        if dice < 0.5:
            parts.append(f"<{random.choice(tags)}{random.choice(ATTRIBUTES)}>")
        else:
            parts.append(f"</{random.choice(tags)}>" if dice < 0.75 else random.choice(TEXTS))
    source = "".join(parts)
    return source[: random.randint(1, len(source))] if random.random() < 0.1 else source
