"""Small exports and bundles for tests."""

from assay.forms.sources.bundle import open_bundle


def form(body="", name="ORDERS", attributes="", element="FormModule", root=""):
    return (
        f'<?xml version="1.0" encoding="UTF-8"?>\n<Module version="122010400" {root}>\n'
        f'<{element} Name="{name}" {attributes}>\n{body}\n</{element}>\n</Module>\n'
    )


def bundle_of(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return open_bundle([folder])


def module_of(folder, text, **others):
    """The module of `text`, beside `others`, whose names get `.xml`."""
    files = {"orders_fmb.xml": text, **{f"{name}.xml": xml for name, xml in others.items()}}
    bundle = bundle_of(folder, files)
    return bundle.module(next(file for file in bundle.files if file.path == "orders_fmb.xml"))


def named(module, name):
    return next(each for each in module.root.walk() if each.name == name)
