import pytest

from tests.forms.sources.exports import bundle_of, form, module_of, named


def parent(name, kind, file="std.olb"):
    module = file.split(".")[0].upper()
    return (
        f'ParentModule="{module}" ParentFilename="{file}" ParentName="{name}" ParentType="{kind}"'
    )


STD = form(
    """<ObjectLibraryTab Name="TAB">
    <PropertyClass Name="PC" Required="true" Width="5"><Trigger Name="PC-T" TriggerText="a;"/>
    </PropertyClass>
    <Block Name="BAR" DeleteAllowed="false">
      <Item Name="SAVE" ItemType="Push Button"><Trigger Name="PRESS" TriggerText="b;"/></Item>
    </Block>
    <Trigger Name="ON-ERROR" TriggerText="c;"/><Alert Name="STOP" Title="Halt"/>
    <ProgramUnit Name="P" ProgramUnitType="Package Spec" ProgramUnitText="spec"/>
    <ProgramUnit Name="P" ProgramUnitType="Package Body" ProgramUnitText="body"/>
    <ObjectGroup Name="G"><ObjectGroupChild Name="STOP" Type="Alert"/></ObjectGroup>
    </ObjectLibraryTab>""",
    name="STD",
    element="ObjectLibrary",
)
HEIR = form(
    f"""<Block Name="TOOLS" {parent("BAR", 3)}>
      <Item Name="SAVE" SubclassSubObject="true"><Trigger Name="PRESS" SubclassSubObject="true"/>
      </Item>
      <Item Name="MINE"/><Item Name="CLASSED" Width="7" {parent("PC", 29)}/>
    </Block>
    <Trigger Name="ON-ERROR" TriggerText="" SubclassObjectGroup="true" {parent("G", 23)}/>
    <ProgramUnit Name="P" ProgramUnitType="Package Body" {parent("G", 23)}/>
    <ObjectGroup Name="G" {parent("G", 23)}/>"""
)


def test_a_supplied_parent_gives_properties_code_and_members(tmp_path):
    module = module_of(tmp_path, HEIR, std_olb=STD)
    assert named(module, "TOOLS").property("DeleteAllowed") == ("false", "inherited", "STD.BAR")
    assert named(module, "SAVE").get("ItemType") == "Push Button"
    codes = [named(module, name).code().value for name in ("PRESS", "PC-T", "ON-ERROR", "P")]
    assert codes == ["b;", "a;", "c;", "body"]
    classed = named(module, "CLASSED")
    assert classed.property("Width") == ("7", "own", "")
    assert classed.property("Required") == ("true", "inherited", "STD.PC")
    assert classed.property("Visible") == ("true", "default", "")
    (alert,) = module.root.all("Alert")
    assert (alert.get("Title"), alert.adopted_from) == ("Halt", "STD.G")
    assert [each.file.path for each in module.parents] == ["std_olb.xml"]
    assert module.warnings == []


@pytest.mark.parametrize("others", [{}, {"std_olb": "<Module><ObjectLibrary Name='STD'>"}])
def test_a_missing_or_broken_parent_leaves_them_unknown(tmp_path, others):
    module = module_of(tmp_path, HEIR, **others)
    assert named(module, "TOOLS").flag("DeleteAllowed") is None
    assert named(module, "PRESS").code() == (None, "unknown", "STD.BAR")
    assert named(module, "ON-ERROR").code().origin == "unknown"
    assert named(module, "SAVE").assume("ItemType") == "Text Item"
    assert named(module, "MINE").property("Required").origin == "default"
    (reference,) = module.references
    assert (reference.kind, reference.name) == ("object_library", "STD")
    assert reference.by[:2] == ("Block TOOLS", "Item TOOLS.CLASSED")


def test_a_full_dump_needs_no_parent(tmp_path):
    module = module_of(tmp_path, form(f'<Item Name="I" {parent("PC", 29)}/>', root='Dump="All"'))
    assert named(module, "I").property("Required") == ("false", "default", "")


def test_a_local_class_serves_even_under_the_module_s_former_name(tmp_path):
    body = f"""<Item Name="I" ParentModule="MODULE1" ParentName="NEAR" ParentType="29"/>
        <PropertyClass Name="NEAR" Hint="h" {parent("PC", 29)}/>"""
    item = named(module_of(tmp_path, form(body)), "I")
    assert item.get("Hint") == "h"
    assert item.property("Required") == (None, "unknown", "STD.PC")
    assert named(module_of(tmp_path, form(body), std_olb=STD), "I").flag("Required")


def test_a_parent_that_lacks_the_object_is_reported(tmp_path):
    module = module_of(tmp_path, form(f'<Item Name="I" {parent("GONE", 29)}/>'), std_olb=STD)
    assert named(module, "I").flag("Required") is None
    assert [warning.code for warning in module.warnings] == ["parent-not-found"]


def test_two_parents_of_one_name_are_told_apart_by_their_owner_or_not_at_all(tmp_path):
    base = "".join(f'<Block Name="{b}"><Item Name="ID" Hint="{b}"/></Block>' for b in "AB")
    heirs = f"""<Item Name="X" ParentSourceLevel1ObjectName="B" {parent("ID", 15, "base.fmb")}/>
        <Item Name="Y" {parent("ID", 15, "base.fmb")}/>"""
    module = module_of(tmp_path, form(heirs), base_fmb=form(base, name="BASE"))
    assert [named(module, name).property("Hint").value for name in "XY"] == ["B", None]


def test_circles_of_parents_end_in_unknown_whichever_is_opened_first(tmp_path):
    files = {
        f"{name}.xml": form(f'<Item Name="I" {own} {parent("I", 15, other)}/>', name=name)
        for name, other, own in (("a", "b.fmb", 'Hint="a"'), ("b", "a.fmb", 'Label="b"'))
    }
    bundle = bundle_of(tmp_path, files)
    for file in bundle.files:
        item = named(bundle.module(file), "I")
        assert (item.get("Hint"), item.get("Label"), item.flag("Required")) == ("a", "b", None)


def test_a_very_long_chain_of_classes_is_cut_off(tmp_path):
    body = "".join(
        f'<PropertyClass Name="C{n}" ParentName="C{n + 1}" ParentType="29"/>' for n in range(3000)
    )
    assert named(module_of(tmp_path, form(body)), "C0").property("Hint").origin == "unknown"


def test_an_object_subclassed_from_its_own_owner_is_not_copied_without_end(tmp_path):
    body = "".join(
        f'<Block Name="B{n}"><Block Name="X{n}" ParentName="B{n - 1}"/>'
        f'<Block Name="Y{n}" ParentName="B{n - 1}"/></Block>'
        for n in range(40)
    )
    assert len(list(module_of(tmp_path, form(body)).root.walk())) < 1000
