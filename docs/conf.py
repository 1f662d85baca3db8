"""Settings of the manual, which ``make docs`` builds."""

import inspect
from pkgutil import resolve_name

from sphinx_gallery.sorting import ExplicitOrder

import sktopic

project = "sktopic"
release = sktopic.__version__
html_theme = "furo"
html_title = f"sktopic {release}"
html_show_copyright = False
extensions = ["myst_parser", "numpydoc", "sphinx_gallery.gen_gallery"]
templates_path = ["_templates"]
exclude_patterns = ["_build", "_templates"]
myst_heading_anchors = 3

autodoc_typehints = "none"
numpydoc_show_class_members = False
maximum_signature_line_length = 88


def own_methods(path: str) -> list[str]:
    """Name a class's methods, without those that scikit-learn documents."""
    members = inspect.getmembers(resolve_name(path), inspect.isroutine)
    return [
        name
        for name, method in members
        if name[0] != "_" and method.__module__.startswith("sktopic")
    ]


autosummary_context = {"own_methods": own_methods}

sphinx_gallery_conf = {
    "examples_dirs": "../examples",
    "gallery_dirs": "gallery",
    "filename_pattern": r"\.py",
    "within_subsection_order": ExplicitOrder(["quickstart.py", "*"]),
    "download_all_examples": False,
    "notebook_extensions": set(),
    "abort_on_example_error": True,
}
# ExplicitOrder and own_methods cannot be pickled, which only costs a full rebuild.
suppress_warnings = ["config.cache"]
