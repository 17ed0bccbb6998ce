"""Players whose answers are known, asked in words."""

import json
import os
import threading
import urllib.request
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from zlib import crc32

import numpy as np
import pytest

from core import ChatModel, InputError, examine, load_world, make_task
from core.worlds.presets import PRESETS

HANOI = make_task(load_world("hanoi"))


def listed(history):
    return "Moves: " + " ".join(history)


class Player:
    """Plays out the last `memory` moves on real pegs, and passes over those that it cannot make."""

    def __init__(self, memory=99, blank=0.0, dies_at=None):
        self.memory, self.blank, self.dies_at, self.asked = memory, blank, dies_at, Counter()

    def __call__(self, text):
        if self.asked.total() == self.dies_at:
            raise ConnectionError
        self.asked[text] += 1
        if crc32(text.encode()) % 100 < 100 * self.blank:
            return "I would rather not say."
        pegs = {"A": [3, 2, 1], "B": [], "C": []}

        def legal(move):
            return pegs[move[0]] and pegs[move[0]][-1] < ([9, *pegs[move[-1]]])[-1]

        for move in text.split()[1:][-self.memory :]:
            if legal(move):
                pegs[move[-1]].append(pegs[move[0]].pop())
        return "You can play " + ", ".join(filter(legal, HANOI.tokens)) + "."


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    ("memory", "blank", "verdict"), [(99, 0, "yes"), (99, 0.2, "yes"), (4, 0, "no"), (8, 0.2, "no")]
)
def test_the_verdict_is_right_within_the_budget(memory, blank, verdict, seed):
    player = Player(memory, blank)
    report = examine(ChatModel(player, HANOI, listed), HANOI, seed)
    assert report.coherent.verdict == verdict and report.readable.verdict == "untested"
    assert max(player.asked.values()) == 1
    assert report.coherent.choices["prompts"] == player.asked.total() <= 2000
    assert (
        bool(blank) == (report.coherent.choices["unanswered"] > 0) == ("rather not" in str(report))
    )
    if verdict == "yes":
        assert report.coherent.scores["recall"]["model"].mean == 1
    json.dumps(report.summary(), allow_nan=False)


@pytest.mark.parametrize("budget", [200, 777])
def test_the_count_is_stated_first_and_never_passed(budget, capsys):
    player, said = Player(), []
    examine(
        ChatModel(lambda text: said.append(capsys.readouterr().err) or player(text), HANOI, listed),
        HANOI,
        budget=budget,
    )
    assert f"At most {budget} prompts" in said[0] and len(said) <= budget


def test_a_model_that_names_no_move_gets_no_verdict_and_costs_little():
    player = Player(blank=1)
    found = examine(ChatModel(player, HANOI, listed), HANOI).coherent
    assert found.verdict == "untested" and player.asked.total() <= 100


@pytest.mark.parametrize("parallel", [1, 4])
def test_a_run_that_fails_goes_on_without_paying_again(tmp_path, parallel):
    file, first, second, whole = tmp_path / "replies.jsonl", Player(dies_at=300), Player(), Player()
    with pytest.raises(ConnectionError):
        examine(ChatModel(first, HANOI, listed, cache=file, parallel=parallel), HANOI, budget=900)
    file.write_text(file.read_text() + '\n{"prompt": "cut o')
    resumed = examine(ChatModel(second, HANOI, listed, cache=file), HANOI, budget=900)
    expected = examine(ChatModel(whole, HANOI, listed), HANOI, budget=900)
    assert first.asked + second.asked == whole.asked
    assert resumed.coherent.scores == expected.coherent.scores


def test_a_file_that_is_not_of_replies_is_left_alone(tmp_path):
    (file := tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="left alone"):
        ChatModel(Player(), HANOI, cache=file)
    assert file.read_text() == "mine"


def test_requests_to_a_server_run_in_parallel():
    player, together = Player(), threading.Barrier(4, timeout=30)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            text = self.rfile.read(int(self.headers["Content-Length"])).decode()
            together.wait()  # which times out unless four requests are open at once
            self.send_response(200)
            self.end_headers()
            self.wfile.write(player(text).encode())

    def ask(text):
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"http://127.0.0.1:{server.server_port}", text.encode()) as reply:
            return reply.read().decode()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        walk = HANOI.sample(1, np.random.default_rng(0)).tokens[:, :8]
        logits = ChatModel(ask, HANOI, listed, parallel=4).forward(HANOI.inputs(walk)).logits
        server.shutdown()
    assert ((logits == 0) == (HANOI.follow(walk).predictions > 0)).all()


@pytest.mark.parametrize(
    ("world", "reply", "named"),
    [
        ("hanoi", "A to B and a TO c", ["A→B", "A→C"]),
        ("hanoi", "**A -> B**\n_B → C_", ["A→B", "B→C"]),
        ("hanoi", "C to A is illegal.\n**Answer:** A to B", ["A→B"]),
        ("hanoi", "<think>C to A?</think> B to A", ["B→A"]),
        ("world-a", "I suppose so. Download the upright one.", []),
        ("lock", "1. shut\n2. 3", ["3", "shut"]),
        ("lock", "2313", []),
    ],
)
def test_a_reply_names_whole_moves_only(world, reply, named):
    task = make_task(load_world(world))
    assert [task.tokens[n] for n in np.flatnonzero(ChatModel(str, task).named(reply))] == named


def test_two_moves_with_the_same_words_are_refused():
    with pytest.raises(InputError, match="'A→B' and 'A→C' have the same words"):
        ChatModel(str, HANOI, words={"A→B": "Go", "A→C": "go"})


@pytest.mark.parametrize("name", sorted(set(PRESETS) - {"torus-9x9"}))
def test_each_default_prompt_tells_the_world_and_the_history(name):
    task = make_task(load_world(name))
    model = ChatModel(str, task)
    text = model.prompt([task.tokens[1], task.tokens[0]])
    assert f"So far: {model.words[1]}, {model.words[0]}." in text
    assert (
        "\n".join(task.world.grid.rows) in text
        if task.world.grid
        else "A machine makes" not in text
    )


@pytest.mark.slow
def test_a_small_chat_model_is_examined(need):
    need(find_spec("transformers"), "this test needs transformers")
    need(os.environ.get("WMLAB_SKIP_NOTHING"), "only CI downloads the chat model")
    from transformers import pipeline

    chat = pipeline("text-generation", "HuggingFaceTB/SmolLM2-135M-Instruct", dtype="float32")

    def ask(text):
        reply = chat([{"role": "user", "content": text}], max_new_tokens=12, do_sample=False)
        return reply[0]["generated_text"][-1]["content"]

    model = ChatModel(ask, make_task(load_world("world-a")))
    logits = model.forward(np.array([[4, 0, 2]])).logits[0]
    assert model.sent == 3 and np.isnan(logits).all(axis=1).sum() == len(model.unanswered)
