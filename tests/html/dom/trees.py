"""A tree as text, in the notation of html5lib-tests, from our parser and from Chromium."""

from assay.html.dom import HTML, Comment, Element

ADJUSTED = {"xml:lang", "xml:space", "xmlns:xlink"} | {
    f"xlink:{name}" for name in ("actuate", "arcrole", "href", "role", "show", "title", "type")
}

IN_CHROMIUM = """sources => sources.map(source => {
  const prefixes = {"http://www.w3.org/2000/svg": "svg ",
                    "http://www.w3.org/1998/Math/MathML": "math "};
  const lines = [];
  const pending = [[new DOMParser().parseFromString(source, "text/html").documentElement, ""]];
  while (pending.length) {
    const [node, indent] = pending.pop();
    if (node.nodeType === Node.TEXT_NODE) lines.push(`${indent}"${node.data}"`);
    else if (node.nodeType === Node.DOCUMENT_FRAGMENT_NODE) lines.push(`${indent}content`);
    else if (node.nodeType !== Node.ELEMENT_NODE) lines.push(`${indent}<!-- ${node.data} -->`);
    else {
      lines.push(`${indent}<${prefixes[node.namespaceURI] || ""}${node.localName}>`);
      const attributes = Array.from(Reflect.get(Element.prototype, "attributes", node),
        a => [a.prefix ? `${a.prefix} ${a.localName}` : a.name, a.value]);
      attributes.sort((a, b) => a[0] < b[0] ? -1 : 1);
      for (const [name, value] of attributes) lines.push(`${indent}  ${name}="${value}"`);
    }
    const children = [...Reflect.get(Node.prototype, "childNodes", node)];
    if (node instanceof HTMLTemplateElement) children.unshift(node.content);
    for (const child of children.reverse()) pending.push([child, indent + "  "]);
  }
  return lines.join("\\n");
})"""


def outline(document):
    """The root element and all below it."""
    lines = []
    pending = [(document.root, "")]
    while pending:
        node, indent = pending.pop()
        if not isinstance(node, Element):
            form = "<!-- {} -->" if isinstance(node, Comment) else '"{}"'
            lines.append(indent + form.format(node.data))
            continue
        foreign = node.namespace != HTML
        name = f"{node.namespace} {node.tag}" if foreign else node.tag
        lines.append(indent + ("content" if name == "#content" else f"<{name}>"))
        attributes = [
            (key.replace(":", " ") if foreign and key in ADJUSTED else key, value)
            for key, value in node.attrs.items()
        ]
        lines += [f'{indent}  {key}="{value}"' for key, value in sorted(attributes)]
        content = [document.templates[node]] if node in document.templates else []
        pending += [(child, indent + "  ") for child in reversed(content + node.children)]
    return "\n".join(lines)
