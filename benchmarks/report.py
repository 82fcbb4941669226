"""How long a report takes to open in Chromium: python -m benchmarks.report results/report.html"""

import shutil
import sys
from pathlib import Path
from time import perf_counter

from playwright.sync_api import sync_playwright

_PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


def main(report: Path, repeats: int = 3) -> None:
    print(f"{report.stat().st_size / 1e6:.2f} MB")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for _ in range(repeats):
            page = browser.new_page()
            session = page.context.new_cdp_session(page)
            session.send("Performance.enable", {"timeDomain": "threadTicks"})
            start = perf_counter()
            page.goto(report.resolve().as_uri())
            page.evaluate(_PAINTED)
            seconds = perf_counter() - start
            metrics = session.send("Performance.getMetrics")["metrics"]
            cpu = next(metric["value"] for metric in metrics if metric["name"] == "ProcessTime")
            print(f"painted in {seconds:.2f} s, with {cpu:.2f} s of the page's CPU time")
            page.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
