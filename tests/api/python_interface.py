"""Prints a line for each public name of the Python package, and for each parameter."""

import inspect

import blockwarp.ray


def parameters(name, function):
    for position, one in enumerate(inspect.signature(function).parameters.values()):
        place = "by name" if one.kind in (one.KEYWORD_ONLY, one.VAR_KEYWORD) else f"at {position}"
        default = "" if one.default is one.empty else f", or {one.default!r}"
        print(f"python {name} takes {one.name} {place}{default}")


def describe(name, value):
    print(f"python {name} exists")
    if inspect.isfunction(value):
        parameters(name, value)
    elif inspect.isclass(value):
        for kind in value.__mro__:
            if not kind.__module__.startswith("blockwarp"):
                if issubclass(kind, Exception):
                    print(f"python {name} is a {kind.__name__}")
                continue
            for member in {*vars(kind), *inspect.get_annotations(kind)}:
                if not member.startswith("_") or member == "__call__":
                    describe(f"{name}.{member}", vars(kind).get(member))


for module in blockwarp, blockwarp.ray:
    for name in module.__all__:
        describe(f"{module.__name__}.{name}", getattr(module, name))
