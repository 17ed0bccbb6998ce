import json
import os
import time
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import settings

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")  # the other core runs tests too
os.environ.setdefault("WMLAB_PREPARE", "0")
os.environ["WMLAB_KEY_PASSWORD"] = "for the tests"
# The tests and their servers have a cache folder of their own, apart from downloaded models.
USERS_CACHE = os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")
os.environ.setdefault("HF_HOME", os.path.join(USERS_CACHE, "huggingface"))
OWN_CACHE = TemporaryDirectory(prefix="wmlab-tests-")
os.environ["XDG_CACHE_HOME"] = OWN_CACHE.name

ROOT = Path(__file__).resolve().parents[1]

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("quick")


@pytest.hookimpl(tryfirst=True)  # before -m chooses
def pytest_collection_modifyitems(items):
    for item in items:
        if {"browser", "real_model"} & set(getattr(item, "fixturenames", ())):
            item.add_marker("slow")


@pytest.fixture(scope="session")
def need():
    """CI installs everything, so there a missing tool is a failure."""
    missing = pytest.fail if os.environ.get("WMLAB_SKIP_NOTHING") else pytest.skip
    return lambda found, reason: found or missing(reason)


@pytest.fixture(scope="session")
def llm_extra(need):
    from core.language.loading import EXTRA

    need(all(map(find_spec, EXTRA)), 'this test needs the extra llm: pip install ".[llm]"')


@pytest.fixture(scope="session", params=["smollm2", "gpt2"])
def real_model(request, need, llm_extra):
    """Only CI downloads it. Elsewhere it is used if it is already on the disk."""
    from huggingface_hub import try_to_load_from_cache

    from core.language.loading import KNOWN, shared_model

    known = KNOWN[request.param]
    there = try_to_load_from_cache(known.name, "model.safetensors", revision=known.revision)
    reason = f"this test needs a model: wmlab llm-next --model {request.param} downloads it"
    need(isinstance(there, str) or os.environ.get("WMLAB_SKIP_NOTHING"), reason)
    return shared_model(known.name)


class Page:
    """A page under AppTest. It waits for its jobs, where a browser would poll."""

    def __init__(self, path, parameters):
        from streamlit import set_option
        from streamlit.testing.v1 import AppTest

        set_option("client.showErrorDetails", "full")
        self.app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=300)
        self.go(path, **parameters)

    def go(self, path, **parameters):
        self.path = path
        self.app.switch_page(f"pages/{path}.py")
        self.app.query_params.clear()
        self.app.query_params.update({name: str(value) for name, value in parameters.items()})
        return self.run()

    def run(self):
        self.app.run()
        assert not self.app.exception, self.app.exception[0].message
        return self

    def click(self, key):
        self.app.button(key).click()
        return self.run()

    def slider(self, key):
        """What the browser is told of it, with its `value` as it is written."""
        data = next(each for each in self._components("wmlab_slider") if each["key"] == key)
        return data | {"value": data["stops"][data["at"]]}

    @property
    def sliders(self):
        return [data["label"] for data in self._components("wmlab_slider")]

    def slide(self, key, stop):
        """AppTest cannot move a component, so this sends what the browser would."""
        assert stop in self.slider(key)["stops"]
        sent = (element.proto for element in self.app.get("bidi_component"))
        states = self.app._tree.get_widget_states()
        state = states.widgets.add(id=next(p.id for p in sent if p.id.endswith(f"-{key}")))
        state.json_value = json.dumps({"moved": {"stop": stop, "id": time.time()}})
        self.app._run(states)
        assert not self.app.exception, self.app.exception[0].message
        return self

    def unlock(self):
        self.app.text_input("key-password").set_value(os.environ["WMLAB_KEY_PASSWORD"])
        return self.run()

    def open_fold(self, name):
        self.app.session_state[f"fold-{name}"] = True
        return self.run()

    @property
    def ctx(self):
        from importlib import import_module

        from pages.ui.context import PageContext

        return PageContext(
            import_module(f"pages.{self.path}").LESSON, self.app.session_state["session"]
        )

    @property
    def address(self):
        return {k: v[0] if isinstance(v, list) else v for k, v in self.app.query_params.items()}

    @property
    def text(self):
        """The page's sentences, as HTML, and its links."""
        links = [link.proto.label for link in self.app.get("page_link")]
        return "\n".join([*(element.proto.body for element in self.app.get("html")), *links])

    @property
    def messages(self):
        boxes = [*self.app.error, *self.app.warning, *self.app.info]
        return "\n".join(box.value for box in boxes).replace("\\", "").replace("\u2060", "")

    @property
    def figures(self):
        """Each figure's panels, as they are sent to the browser."""
        return [figure["panels"] for figure in self._sent()]

    def chart(self, figure=0, panel=0, at=None):
        """A Plotly dict as it is first shown, or with the players `at` these positions."""
        sent = self._sent()[figure]
        positions = at or [player["start"] for player in sent["players"]]

        def shown(value):
            if isinstance(value, dict) and "$frames" in value:
                return shown(value["$frames"][positions[value["player"]]])
            if isinstance(value, dict):
                return {key: shown(item) for key, item in value.items()}
            return [shown(item) for item in value] if isinstance(value, list) else value

        return shown(sent["panels"][panel]["chart"])

    def drawn(self, figure=0, panel=0, at=None):
        """{name: values} of a chart's lines, or {name: value} of its bars."""
        data = self.chart(figure, panel, at)["data"]
        if data[0]["type"] == "bar":
            return dict(zip(data[0]["hovertext"], data[0]["x"], strict=True))
        return {trace["name"]: trace["y"] for trace in data if trace.get("name")}

    def _sent(self):
        return [json.loads(item["figure"]) for item in self._components("wmlab_figure")]

    def _components(self, name):
        sent = (element.proto for element in self.app.get("bidi_component"))
        return [json.loads(proto.json) for proto in sent if proto.component_name == name]


@pytest.fixture
def open_page(monkeypatch):
    """A page waits only for a job near the front of the queue, so here every job is told it is."""
    from pages.ui.jobs import session_jobs

    monkeypatch.setattr(session_jobs, "PATIENCE_SECONDS", 280)
    monkeypatch.setattr(session_jobs.POOL, "place", lambda job: 1)
    return lambda path, **parameters: Page(path, parameters)
