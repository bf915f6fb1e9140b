"""The HTML templates. Whatever goes into one stays text."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from rocviz.live.bundle import import_map, styles


def render(template: str, **fields: object) -> str:
    return _templates().get_template(template).render(fields)


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("rocviz.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals |= {"import_map": import_map, "live_styles": styles}
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return templates
