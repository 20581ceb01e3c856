"""Movies of snapshots."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from matplotlib import animation
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from asphodel.checks import check_count
from asphodel.fields import What
from asphodel.plot.canvas import given_axes, whole_figure
from asphodel.plot.charts import Frames
from asphodel.plot.density_distribution import density_pdf_frames
from asphodel.plot.images import checked, draw_scene
from asphodel.plot.options import Options
from asphodel.plot.phases import phase_frames
from asphodel.plot.scene import Scene
from asphodel.plot.spectrum import spectrum_frames
from asphodel.plot.structure import mass_function_frames, power_spectrum_frames
from asphodel.snapshot import Snapshot
from asphodel.units import PathLike

CHARTS: dict[str, Callable[..., Frames]] = {
    "phase": phase_frames,
    "density_pdf": density_pdf_frames,
    "spectrum": spectrum_frames,
    "power_spectrum": power_spectrum_frames,
    "mass_function": mass_function_frames,
}
FPS, DPI = 10, 150
# The view and the colors suit this many snapshots, spread over the movie.
SAMPLES = 5
VIDEO_SUFFIXES = (".mp4", ".mov", ".mkv", ".avi", ".webm")


def spread(length: int, count: int) -> list[int]:
    """Up to `count` indices at even steps, which end with the last and start with the first."""
    steps = max(count - 1, 1)
    return sorted({round((length - 1) * (1 - step / steps)) for step in range(count)})


def make_writer(path: Path, fps: int) -> animation.AbstractMovieWriter:
    check_count("fps", fps)
    if not path.parent.is_dir():
        raise FileNotFoundError(f"{path.parent}: no such directory")
    if path.suffix.lower() == ".gif":
        return animation.PillowWriter(fps)
    if path.suffix.lower() not in VIDEO_SUFFIXES:
        raise ValueError(f"{path}: the name of a movie ends in .gif, {', '.join(VIDEO_SUFFIXES)}")
    if not animation.FFMpegWriter.isAvailable():
        raise ValueError(f"{path} needs ffmpeg; install it, or ask for a .gif")
    return animation.FFMpegWriter(fps)


def drawn_in(axes: Axes) -> set[Artist]:
    return {*axes.images, *axes.lines, *axes.artists, *axes.collections, *axes.patches}


def with_gas(snapshots: Sequence[Snapshot]) -> Sequence[Snapshot]:
    """Or all, if none has any. All gas may have left or been accreted before the run ended."""
    return [snapshot for snapshot in snapshots if 0 in snapshot.counts] or snapshots


def image_frames(frames: Sequence[Snapshot], what: What, ax: Any, options: Options) -> Frames:
    full = with_gas(frames)
    samples = [full[index] for index in spread(len(full), SAMPLES)]
    samples += [frames[-1]] * (frames[-1] not in samples)
    scene = Scene(samples, what, options, [float(each.time) for each in frames])
    others = set() if ax is None else drawn_in(given_axes(ax)[0])
    (axes,) = draw_scene(scene, 1, ax)
    shots = {shot.snapshot: shot for shot in scene.shots}
    for snapshot in frames:
        for artist in drawn_in(axes) - others:
            artist.remove()
        scene.draw(axes, shots.get(snapshot) or scene.shoot(snapshot))
        yield whole_figure(axes)


def movie(
    snapshots: Iterable[Snapshot],
    path: PathLike,
    what: What = "column_density",
    *,
    fps: int = FPS,
    ax: Any = None,
    **options: Any,
) -> Path:
    """Writes a frame for each snapshot, and returns the path.

    `what` is an image, with its `Options`, or a chart such as "phase" or "spectrum" with its own.
    With `ax`, a frame is that axes' whole figure, with whatever else has been drawn in it.
    """
    writer, shown = make_writer(Path(path), fps), checked(snapshots)
    if isinstance(what, str) and what in CHARTS:
        frames = CHARTS[what](with_gas(shown), ax=ax, **options)
    else:
        frames = image_frames(shown, what, ax, Options(**options))
    with writer.saving(next(frames), Path(path), DPI):
        writer.grab_frame()
        for _ in frames:
            writer.grab_frame()
    return Path(path)
