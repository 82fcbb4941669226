from dataclasses import replace

import pytest

import retiphy
from retiphy import Method, Network, Wordlist
from retiphy.toolkit import installed


@pytest.fixture(scope="module")
def window(browser):
    return browser.new_context(viewport={"width": 1400, "height": 900})


@pytest.fixture
def visit(window):
    """Opens a report. Every test also checks that the page logs nothing and asks for nothing."""
    page, logged, requested = window.new_page(), [], []
    page.set_default_timeout(30_000)
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda happening: logged.append(happening))
    page.on("request", lambda request: requested.append(request.url))

    def visit(report):
        page.goto(report.as_uri())
        return page

    yield visit
    page.close()
    assert logged == []
    assert len([url for url in requested if not url.startswith(("data:", "blob:"))]) == 1


@pytest.fixture(scope="module")
def report_with(tmp_path_factory):
    """The report of a comparison in which a calibrated method, told, finds the given events."""

    def report_with(data, transfers, methods=(), details=None, **settings):
        def told(words, options, context):
            tree = context.run("upgma", words)
            network = Network.from_tree(tree, transfers(tree))
            return replace(network, details=details or {})

        method = Method("told", "", takes=Wordlist, gives=Network, run=told, calibrated=True)
        catalogue, folder = type(installed().methods), tmp_path_factory.mktemp("report")
        find = catalogue.__getitem__
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(
                catalogue, "__getitem__", lambda s, n: method if n == "told" else find(s, n)
            )
            comparison = retiphy.compare(data, ["told", *methods], bootstrap=0, **settings)
        comparison.write(folder)
        return folder / "report.html"

    return report_with
