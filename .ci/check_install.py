"""Install outside the checkout: from a wheel, and with the extra llm from a git URL."""

import json
import os
import subprocess
import sys
import tempfile
from itertools import pairwise
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from benchmarks.harness import chromium, free_port, settle, wait_until_healthy  # noqa: E402


def use_commands(programs: Path, folder: Path, extra: str) -> None:
    command = [programs / "wmlab", "rollout", "--budget", "all", "--json"]
    result = json.loads(subprocess.check_output(command, cwd=folder))
    assert result["written"] == 324 and result["cleanup"][-1] == 1, result
    command = [programs / "wmlab", "llm-next", "--prompt", "The city of Lyon is in the country of"]
    said = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert "France" in said.stdout if extra else "optional extra llm" in said.stderr, said


def use_app(programs: Path, folder: Path, extra: str) -> None:
    port = free_port()
    command = [programs / "wmlab", "app", "--port", str(port)]
    app = subprocess.Popen(command, cwd=folder, env=os.environ | {"XDG_CACHE_HOME": str(folder)})
    try:
        wait_until_healthy(f"http://127.0.0.1:{port}")
        with chromium() as browser:
            page = browser.new_page()
            for path in ("sweeps", "othello", "language"):  # a worker, and the shipped files
                page.goto(f"http://127.0.0.1:{port}/{path}")
                settle(page)
                assert page.locator("wm-figure svg").count() and page.locator(".wm-say").count()
            assert page.get_by_role("button", name="Try your own sentence").count() == bool(extra)
    finally:
        for process in (*psutil.Process(app.pid).children(recursive=True), app):
            process.kill()


def use_course(programs: Path, folder: Path) -> None:
    (folder / "notes.md").write_text("rollouts?dim=64&repeats=1&controls=beta", "utf-8")
    command = [programs / "wmlab", "publish", "notes.md", "--out", "site", "--json"]
    assert json.loads(subprocess.check_output(command, cwd=folder))["figures"] == 1
    assert list(folder.glob("venv/lib/*/site-packages/wmlab/pages/ui/publish/article.md"))
    (folder / "answers.csv").write_text("student,seed,q9\nA,1,no", "utf-8")
    command = [programs / "wmlab", "grade", "answers.csv", "--json"]
    (marked,) = json.loads(subprocess.check_output(command, cwd=folder))["students"]
    assert marked["right"]["q9"] and marked["right"]["q1"] is None


def use_notebook(programs: Path, folder: Path) -> None:
    """The first of the three, in Jupyter, with each solution put before its check."""
    first, _, _, _ = sorted(folder.glob("venv/lib/*/site-packages/wmlab/notebooks/*.ipynb"))
    notebook = json.loads(first.read_text("utf-8"))
    for check, after in pairwise(notebook["cells"]):
        if check["metadata"].get("tags") == ["check"]:
            solution = "".join(after["source"]).split("```")[1].removeprefix("python")
            check["source"] = [solution, *check["source"]]
    (folder / "solved.ipynb").write_text(json.dumps(notebook), "utf-8")
    subprocess.run([programs / "jupyter-execute", "solved.ipynb"], cwd=folder, check=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        subprocess.run(
            [sys.executable, "-m", "build", "--outdir", folder, ROOT],
            check=True,
            capture_output=True,
        )
        subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
        programs = folder / "venv/bin"
        subprocess.run([programs / "pip", "install", "-q", "nbclient", "ipykernel"], check=True)
        sources = {
            "": next(folder.glob("*.whl")).as_uri(),
            "[llm]": f"git+file://localhost{ROOT}",  # an older pip refuses a URL with no host
        }
        for extra, source in sources.items():
            subprocess.run(
                [programs / "pip", "install", "-q", f"wmlab{extra} @ {source}"], check=True
            )
            use_commands(programs, folder, extra)
            use_app(programs, folder, extra)
            if not extra:
                use_course(programs, folder)
                use_notebook(programs, folder)
            subprocess.run([programs / "pip", "uninstall", "-qy", "wmlab"], check=True)
            print(f"Installed and ran: wmlab{extra}, from {source}", flush=True)
            os.environ["WMLAB_PREPARE"] = "0"  # the first start has shown that this works


if __name__ == "__main__":
    main()
