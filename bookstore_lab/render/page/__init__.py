"""One page that needs no network. For two classes it holds counts, never a customer's rows.

Python decides what the page says and draws. `templates` lays it out, `styles` dresses it, and
`scripts` draws the charts and answers the controls.
"""

from functools import cache
from typing import IO

from jinja2 import Environment, PackageLoader, StrictUndefined

from bookstore_lab.render import wording
from bookstore_lab.render.report import sections
from bookstore_lab.results import BinaryResult, ClassesResult, Result


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader(__name__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(cell=wording.cell, zip=zip)
    templates.policies["json.dumps_kwargs"] = {
        "separators": (",", ":"),
        "allow_nan": False,
        "ensure_ascii": False,
    }
    return templates


def write_page(result: BinaryResult | ClassesResult, file: IO[bytes]) -> None:
    # Imported here, since a notebook needs only the tables.
    from bookstore_lab.render.page.several_classes import SeveralClassesPage
    from bookstore_lab.render.page.two_classes import TwoClassesPage

    page = (
        TwoClassesPage(result) if isinstance(result, BinaryResult) else SeveralClassesPage(result)
    )
    template = _templates().get_template(page.template)
    seed_note = wording.seed_note(result.seed).replace("`", "")
    html = template.render(page=page, result=result, say=page.reader.say, seed_note=seed_note)
    file.write(html.encode())


def as_fragment(result: Result) -> str:
    """Only the tables, for a notebook."""
    template = _templates().get_template("templates/fragment.html")
    return template.render(
        sections=sections(result),
        warnings=getattr(result, "warnings", ()),
        seed_note=wording.seed_note(getattr(result, "seed", None)),
    )
