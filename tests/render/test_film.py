import re
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageSequence

from algorithms.control import Cancelled, watching
from playground.cli import main
from playground.core.content import ViewContent
from playground.core.stepping import Stepper
from playground.engine.animation import STEP_FRAMES, Sweep, step_shots
from playground.engine.fitting import attempt
from playground.render.film import Film, export_film, shots_of
from playground.render.options import figure_options
from playground.render.scene import Scene
from tests.documents import generated, of_points
from tests.driver import pixels

pytestmark = pytest.mark.usefixtures("qapp")
SMALL = figure_options((450, 253))


def values(document, text):
    sweep = Sweep.parse(document, text)
    return [shot.document.pane.params[sweep.param.name] for shot in sweep.shots(document)]


def test_a_sweep_runs_from_one_end_to_the_other():
    rising = values(generated(), "C=0.0123:456")
    assert (len(rising), rising[0], rising[-1]) == (60, 0.0123, 456)
    assert rising == pytest.approx(np.geomspace(0.0123, 456, 60), rel=0.05)
    assert values(generated(), "c=1:2") == pytest.approx(np.linspace(1, 2, 60), abs=0.006)
    assert values(generated(model="tree"), "max_depth=4:1") == [4, 3, 2, 1]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("f.gif", "--sweep"),
        ("f.png --sweep C=1:2", ".gif, .pdf"),
        ("f.gif --sweep C=1", "a list of 2 to 60"),
        ("f.gif --sweep C=1:1", "different"),
        ("f.gif --sweep C=1:inf", "finite"),
        ("f.gif --sweep C=-1:2", "must be a number from"),
        ("f.gif --sweep kernel=1:2", "Only a number"),
        ("f.gif --sweep gamma=1:2 --set kernel=linear", "no effect"),
        ("f.gif --sweep C=1:2 --style exam", "nothing to animate"),
        ("f.gif --sweep C=1:2 --size 9000x9000", "3840"),
    ],
)
def test_a_wrong_animation_is_refused(flags, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["--export", *flags.split()]) == 1
    assert cause in capsys.readouterr().err and not list(tmp_path.glob("f.*"))


def test_the_axes_hold_still_while_the_legend_and_the_caption_change():
    document, options = generated(), figure_options("column")
    sweep = Sweep.parse(document, "C=0.001:1000000")
    film = Film(Scene(document), sweep.shots(document)[::29], sweep, options)
    first, *others = (pixels(film.image(index)) for index in range(3))
    y_axis = np.s_[110:-200, :130]
    assert first[y_axis].min() < 60
    for other in others:
        assert (other[y_axis] == first[y_axis]).all()
        assert (other[:70] != first[:70]).any() and (other[300:600] != first[300:600]).any()


def test_a_gif_loops_through_the_frames_in_their_colours(tmp_path):
    document = generated(model="tree")
    sweep = Sweep.parse(document, "max_depth=1:5")
    export_film(Scene(document), sweep, SMALL, tmp_path / "f.gif")
    film = Film(Scene(document), sweep.shots(document), sweep, SMALL)
    with Image.open(tmp_path / "f.gif") as gif:
        assert (gif.n_frames, gif.info["loop"]) == (5, 0)
        frames = [np.array(frame.convert("RGB"), dtype=int) for frame in ImageSequence.Iterator(gif)]
    assert len(np.unique(np.reshape(frames, (-1, 3)) @ [65536, 256, 1])) <= 256
    for index, frame in enumerate(frames):
        assert np.abs(np.sort(frame) - np.sort(pixels(film.image(index))[..., :3])).mean() < 0.5
        assert frame[0, 0].tolist() == [255, 255, 255]


def test_sixty_frames_stay_under_five_megabytes(tmp_path):
    assert main(["--export", str(tmp_path / "f.gif"), "--sweep", "gamma=0.1:100", "--size", "960x540"]) == 0
    with Image.open(tmp_path / "f.gif") as gif:
        assert (gif.n_frames, gif.size) == (60, (960, 540))
    assert (tmp_path / "f.gif").stat().st_size < 5_000_000


@pytest.mark.parametrize("name", ["f.gif", "f.pdf"])
def test_progress_only_rises_and_cancelling_writes_nothing(name, tmp_path):
    document, shares = generated(model="forest", n_estimators=5), []
    sweep = Sweep.parse(document, "max_depth=1:4")

    def cancel_late(share):
        if share is not None:
            shares.append(share)
        if shares and shares[-1] > 0.6:
            raise Cancelled

    with pytest.raises(Cancelled), watching(cancel_late):
        export_film(Scene(document), sweep, SMALL, tmp_path / name)
    assert shares == sorted(shares) and len(set(shares)) > 5 and not (tmp_path / name).exists()


def test_a_pdf_has_a_page_a_frame(tmp_path):
    assert main(["--model", "tree", "--export", str(tmp_path / "f.pdf"), "--sweep", "max_depth=1:3"]) == 0
    assert len(re.findall(rb"/Type /Page\b", (tmp_path / "f.pdf").read_bytes())) == 3


@pytest.mark.parametrize("last", [1, 40, 5_000])
def test_a_long_training_shows_its_first_steps_singly_and_ends_on_its_last(last):
    stepper = Stepper("step", "Step", "", 0, low=0, high=last, integer=True)
    shots = step_shots(replace(generated(), open_view="steps"), ViewContent(controls=[(stepper, 0)]))
    steps = [shot.document.options["steps"]["step"] for shot in shots]
    assert len(steps) == min(last + 1, STEP_FRAMES) and steps == sorted(set(steps))
    assert steps[:12] == list(range(min(last + 1, 12))) and steps[-1] == last


@pytest.mark.parametrize("model", ["svm", "tree", "forest", "knn"])
def test_the_steps_of_every_model_are_filmed_from_one_fit(model, tmp_path, monkeypatch):
    document = of_points([[0, 0], [1, 2], [3, 1], [4, 4], [2, 5], [0, 3]], [0, 0, 1, 1, 1, 0], model=model)
    fitted = []
    monkeypatch.setattr("playground.render.scene.attempt", lambda s: fitted.append(s) or attempt(s))
    scene = Scene(document)
    shots = shots_of(scene, "steps", SMALL)
    film = Film(scene, [shots[0], shots[-1]], "steps", SMALL)
    assert (pixels(film.image(0))[30:180] != pixels(film.image(1))[30:180]).any()
    assert len(fitted) == 1 and re.fullmatch(r"Step (\d+) of \1", shots[-1].label)


def test_the_command_films_the_steps(tmp_path):
    flags = ["--model", "tree", "--set", "max_depth=1", "--size", "450x253", "--steps"]
    assert main(["--export", str(tmp_path / "f.gif"), *flags]) == 0
    with Image.open(tmp_path / "f.gif") as gif:
        assert gif.n_frames > 2
