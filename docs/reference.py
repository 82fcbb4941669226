"""A MkDocs hook that fills reference.md from the docstrings. The tests share its list of names."""

import inspect
import re
from functools import cached_property
from importlib import import_module
from pathlib import Path

import retiphy

_SECTION = re.compile(r"^(Args|Attributes):\n((?:    .*\n?)+)", re.MULTILINE)
_ENTRY = re.compile(r"^    (\S.*?): (.*(?:\n {8}.*)*)", re.MULTILINE)
_EXAMPLE = re.compile(r"^>>> .*(?:\n.+)*", re.MULTILINE)


def public_modules():
    """`retiphy`, `retiphy.testing`, and each module of the toolkit that has an `__all__`."""
    package = Path(retiphy.__file__).parent
    toolkit = [
        ".".join(path.relative_to(package.parent).with_suffix("").parts).removesuffix(".__init__")
        for path in package.glob("toolkit/**/*.py")
        if "\n__all__ = " in path.read_text(encoding="utf-8")
    ]
    return [import_module(name) for name in ["retiphy", "retiphy.testing", *sorted(toolkit)]]


def is_code(value):
    """Whether it is a class or a function, and so has a docstring of its own."""
    return inspect.isclass(value) or (callable(value) and inspect.isfunction(inspect.unwrap(value)))


def definitions():
    """By module, each public class and function, under the first module that offers it."""
    found, seen = {}, set()
    for module in public_modules():
        values = {name: getattr(module, name) for name in module.__all__}
        found[module] = {n: v for n, v in values.items() if is_code(v) and v not in seen}
        seen.update(found[module].values())
    return found


def docstring(value):
    """Its own, never an inherited one."""
    return inspect.cleandoc(value.__doc__ or "")


def described(value):
    """The names under "Args:" or "Attributes:" in its docstring."""
    sections = _SECTION.findall(docstring(value))
    entries = (names for _, section in sections for names, _ in _ENTRY.findall(section))
    return {name.strip("* ") for names in entries for name in names.split(",")}


def parameters(value):
    try:
        return list(inspect.signature(value).parameters.values())
    except ValueError:  # An exception that takes what Exception does.
        return []


def members(cls):
    """Its public methods and properties, each with the class that documents it."""
    found = {}
    for base in reversed(cls.__mro__):
        for name, member in vars(base).items():
            sorts = property, cached_property, classmethod, staticmethod
            is_member = inspect.isfunction(member) or isinstance(member, sorts)
            if is_member and not name.startswith("_") and (name not in found or member.__doc__):
                found[name] = base, getattr(base, name)
    return {name: pair for name, pair in found.items() if pair[0].__module__.startswith("retiphy")}


def on_page_markdown(markdown, page, **_):
    if page.file.src_uri != "reference.md":
        return markdown
    blocks, public = [markdown], definitions()
    shown = {value for values in public.values() for value in values.values()}
    for module, values in public.items():
        if values or described(module):
            blocks += [f"## {module.__name__}", _prose(module)]
            blocks.append(" · ".join(f"[`{n}`](#{module.__name__}.{n})" for n in values))
        for name, value in values.items():
            blocks += [f"### {name} {{#{module.__name__}.{name}}}", _heading(name, value, shown)]
            blocks.append(_prose(value))
            if inspect.isclass(value):
                blocks.append(_member_list(value, shown))
    return "\n\n".join(blocks)


def _heading(name, value, shown):
    bases = [base.__name__ for base in getattr(value, "__mro__", ())[1:] if base in shown]
    return f"**`{_call(name, value)}`**" + (f", a kind of `{bases[0]}`" if bases else "")


def _call(name, value):
    """Its signature, without the types."""
    bare = [
        each.replace(annotation=each.empty, default=_Default(each.default))
        if each.default is not each.empty
        else each.replace(annotation=each.empty)
        for each in parameters(value)
        if each.name != "self"
    ]
    return f"{name}{inspect.Signature(bare)}"


class _Default:
    def __init__(self, value):
        self.text = getattr(value, "__name__", repr(value)).replace("<factory>", "...")

    def __repr__(self):
        return self.text


def _prose(value):
    def entries(section):
        pairs = _ENTRY.findall(section[2])
        return "".join(f"- `{names}`: {' '.join(text.split())}\n" for names, text in pairs)

    return _EXAMPLE.sub(r"```pycon\n\g<0>\n```", _SECTION.sub(entries, docstring(value)))


def _member_list(cls, shown):
    """Without those that are listed under a public base."""
    listed = {owner for base in cls.__mro__[1:] if base in shown for owner in base.__mro__}
    return "\n".join(
        f"- `.{_call(name, member) if callable(member) else name}`: "
        + " ".join(re.split(r"\n\n(?:Args:|>>>)", docstring(member))[0].split())
        for name, (owner, member) in members(cls).items()
        if owner not in listed
    )
