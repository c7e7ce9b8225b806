"""Forks, signals and the interpreter's exit, each in a process of its own."""

import subprocess
import sys
import textwrap

import pytest
from package_inputs import make_clip

PRELUDE = """
import os, signal, sys, threading
import blockwarp as bw, numpy as np
noise = np.random.default_rng(1).integers(0, 256, (2, 1024, 1024), np.uint8)
small = noise[0, :64, :64]
# Hours of work.
endless = dict(backend="reference", search="full", range=512)
"""


def run(script, *arguments, cwd=None):
    """What it printed. It must end well and say nothing else."""
    program = PRELUDE + textwrap.dedent(script)
    command = [sys.executable, "-W", "ignore::DeprecationWarning", "-c", program, *arguments]
    result = subprocess.run(command, capture_output=True, text=True, timeout=600, cwd=cwd)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout.split()


def test_a_forked_child_works_and_an_open_stream_ends_quietly():
    run("""
        painter = bw.OilPainter(backend="cpu")
        painting = painter(noise[0])
        bw.oilpaint(small, backend="cpu")
        if os.fork() == 0:
            assert (bw.oilpaint(noise[0], backend="cpu") == painting).all()
            sys.exit()
        assert os.wait()[1] == 0
        stream = bw.stream_motion([small] * 9, backend="cpu")
        field = next(stream)
    """)


def test_a_forked_child_drops_its_parents_filter_and_runs_its_own():
    run("""
        results = bw.run_filter("oilpaint", [small] * 9, backend="cpu")
        first = next(results)
        if os.fork() == 0:
            del results
            assert (next(bw.run_filter("oilpaint", [small], backend="cpu")) == first).all()
            sys.exit()
        assert os.wait()[1] == 0
        assert (next(results) == first).all()
    """)


def test_children_exit_though_another_thread_starts_engines_at_the_fork():
    run("""
        def search():
            list(bw.stream_motion([noise[0, :128, :128]] * 8, backend="cpu"))
        def work():
            while True:
                search()
        search()
        threading.Thread(target=work, daemon=True).start()
        for _ in range(100):
            if os.fork() == 0:
                signal.alarm(60)
                sys.exit()
            assert os.wait()[1] == 0
        search()
    """)


@pytest.mark.parametrize("child", ["exits", "reads on"])
def test_a_forked_child_leaves_its_parents_video_and_dump_alone(ffmpeg, tmp_path, child):
    pytest.importorskip("av")
    make_clip(ffmpeg, tmp_path / "in.mp4", "-pix_fmt", "yuv420p", frames=60)
    script = """
        options = dict(backend="cpu", threads=4)
        fields = bw.video_motion("in.mp4", dump="forked.csv", **options)
        for _ in range(8):
            next(fields)
        not_begun = bw.video_motion("in.mp4", **options)
        if os.fork() == 0:
            assert len(list(not_begun)) == 60
            try:
                if sys.argv[1] == "reads on":
                    list(fields)
            except bw.UnavailableError:
                print("refused")
            sys.exit()
        assert os.wait()[1] == 0
        assert len(list(fields)) + 8 == len(list(not_begun))
        list(bw.video_motion("in.mp4", dump="plain.csv", **options))
    """
    assert run(script, child, cwd=tmp_path) == (["refused"] if child == "reads on" else [])
    assert (tmp_path / "forked.csv").read_bytes() == (tmp_path / "plain.csv").read_bytes()


@pytest.mark.parametrize(
    "call",
    [
        "bw.motion(small, small)",
        "bw.motion(*noise, **endless)",
        "bw.oilpaint(noise[0])",
        "list(bw.run_filter('oilpaint', noise))",
        "bw.MotionEstimator()",
        "field.flow()",
    ],
)
def test_the_interpreter_exits_while_daemon_threads_are_in_the_library(call):
    run(f"""
        import logging, time
        logging.getLogger("blockwarp").setLevel(logging.DEBUG)
        field, begun = bw.motion(small, small), threading.Barrier(3)
        def work():
            begun.wait()
            while True:
                {call}
        class SlowToGo:
            def __del__(self, sleep=time.sleep):
                sleep(0.1)  # The threads ask for the GIL while the interpreter is exiting.
        slow_to_go = SlowToGo()
        for _ in range(2):
            threading.Thread(target=work, daemon=True).start()
        begun.wait()
    """)


@pytest.mark.parametrize(
    "call",
    [
        "bw.motion(*noise, **endless)",
        "bw.motion(*np.tile(noise, (1, 4, 4)), **endless | dict(backend='cpu', metric='satd'))",
        "list(bw.stream_motion(noise, **endless))",
        "list(bw.run_filter('oilpaint', np.tile(noise, 16), backend='reference', radius=64))",
    ],
)
def test_ctrl_c_ends_slow_work(call):
    script = f"""
        try:
            threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
            {call}
        except KeyboardInterrupt:
            print("interrupted")
    """
    assert run(script) == ["interrupted"]


def test_a_search_ends_only_if_a_handler_raises_and_its_engine_works_afterwards():
    script = """
        def handler(*_):
            signals.append(None)
            if len(signals) == 3:
                signal.setitimer(signal.ITIMER_REAL, 0)
                estimator(small, small)  # It cannot wait for the call that it has broken into.
        signals, estimator = [], bw.MotionEstimator(**endless)
        signal.signal(signal.SIGALRM, handler)
        signal.setitimer(signal.ITIMER_REAL, 0.2, 0.2)
        try:
            estimator(*noise)
        except RuntimeError as error:
            print(len(signals), "interrupted" in str(error))
        print(estimator(small[:8, :8], small[:8, :8]).mean_motion)
    """
    assert run(script) == ["3", "True", "0.0"]


def test_ctrl_c_ends_the_wait_for_a_dumps_reader(tmp_path):
    script = """
        os.mkfifo("mv.csv")
        list(bw.stream_motion([small] * 2, backend="cpu"))
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        try:
            signal.setitimer(signal.ITIMER_REAL, 0.5)
            list(bw.stream_motion([small] * 2, backend="cpu", dump="mv.csv"))
        except KeyboardInterrupt as interrupt:
            print(interrupt.__context__)
    """
    assert run(script, cwd=tmp_path) == ["None"]


def test_a_child_inherits_the_whole_list_of_opencl_drivers():
    """Khronos's loader, which NVIDIA ships, cuts the list at each colon. Debian's does not."""
    script = """
        os.environ["OCL_ICD_FILENAMES"] = "first.so:second.so"
        bw.devices()
        os.system("printenv OCL_ICD_FILENAMES")
    """
    assert run(script) == ["first.so:second.so"]
