"""lamina-sq, on files as HOOMD-blue, LAMMPS and GROMACS write them."""

import gzip
import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose

from lamina import _commands, fourier

gsd_hoomd = pytest.importorskip("gsd.hoomd")
MDAnalysis = pytest.importorskip("MDAnalysis")

pytestmark = pytest.mark.filterwarnings("ignore")

COUNT = 60
# The second outgrows the first one's list of vectors, and the third does not outgrow the second's.
BOXES = [(6, 7, 8, 0.25, -0.125, 0.375), (7.5, 7, 8, -0.5, 0, 0), (7.25, 7, 8, -0.5, 0, 0)]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def frames(random):
    """The box, positions and types of each."""
    return [
        (
            box,
            random.uniform(-0.5, 0.5, (COUNT, 3)) @ fourier.Box(*box).cell.T,
            random.integers(0, 2, COUNT),
        )
        for box in BOXES
    ]


def write_gsd(name, frames):
    with gsd_hoomd.open(name, "w") as file:
        for box, positions, types in frames:
            frame = gsd_hoomd.Frame()
            frame.configuration.box = box
            frame.particles.N, frame.particles.types = len(types), ["1", "2"]
            frame.particles.position, frame.particles.typeid = positions, types
            file.append(frame)


def dump_text(frames):
    lines = []
    for step, ((lx, ly, lz, *ratios), positions, types) in enumerate(frames):
        xy, xz, yz = np.multiply(ratios, [ly, lz, lz])
        lines += ["ITEM: TIMESTEP", step, "ITEM: NUMBER OF ATOMS", len(types)]
        lines += [
            "ITEM: BOX BOUNDS xy xz yz pp pp pp",
            f"{min(0, xy, xz, xy + xz)} {lx + max(0, xy, xz, xy + xz)} {xy}",
            f"{min(0, yz)} {ly + max(0, yz)} {xz}",
            f"0 {lz} {yz}",
            "ITEM: ATOMS id type x y z",
        ]
        lines += [
            "{} {} {} {} {}".format(i + 1, types[i] + 1, *positions[i])
            for i in reversed(range(len(types)))
        ]
    return "".join(f"{line}\n" for line in lines).encode()


def save(name, content):
    with open(name, "wb") as file:
        file.write(content)


def write_with_mdanalysis(name, frames):
    universe = MDAnalysis.Universe.empty(COUNT, trajectory=True)
    with MDAnalysis.Writer(name, COUNT) as writer:
        for box, positions, _ in frames:
            universe.atoms.positions = positions
            universe.trajectory.ts.triclinic_dimensions = fourier.Box(*box).cell.T
            writer.write(universe)


def sq(name, *options):
    return _commands.sq([name, "--q-max", "3.05", "--shells", "3", "--output", "out", *options])


def table():
    return np.genfromtxt("out.csv", delimiter=",", names=True)


def expected(frames, left=(1, 1), right=(1, 1), axes=3):
    """Shell means over the whole reciprocal lattice, with these weights for the two factors."""
    miller = np.array(
        [n for n in itertools.product(range(-7, 8), repeat=3) if any(n) and not any(n[axes:])]
    )
    lengths, values = [], []
    for box, positions, types in frames:
        q = 2 * np.pi * miller @ np.linalg.inv(fourier.Box(*box).cell)
        a, b = (np.take(weights, types) @ np.exp(1j * positions @ q.T) for weights in (left, right))
        lengths += list(np.linalg.norm(q, axis=1))
        values += list((a.conj() * b).real / len(types))
    sums, counts = (np.histogram(lengths, 3, (0, 3.05), weights=w)[0] for w in (values, None))
    return sums / counts


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("melt.gsd", write_gsd),
        ("melt.lammpstrj", lambda name, frames: save(name, dump_text(frames))),
        ("dump.melt", lambda name, frames: save(name, dump_text(frames).replace(b"\n", b"\r\n"))),
        ("dump.gz", lambda name, frames: save(name, gzip.compress(dump_text(frames) + b"\n"))),
    ],
)
def test_totals_and_partials_in_changing_triclinic_boxes(frames, capsys, name, write):
    write(name, frames)
    assert sq(name) == 0
    assert "cut off" not in capsys.readouterr().err
    assert_allclose(table()["S"], expected(frames), atol=1e-4)
    assert_allclose(table()["S_1_2"], expected(frames, (1, 0), (0, 1)), atol=1e-4)
    with open("out.png", "rb") as plot:
        assert plot.read(4) == b"\x89PNG"


def test_weights_types_and_frames_are_chosen(frames):
    write_gsd("melt.gsd", frames)
    assert sq("melt.gsd", "--weights", "2=-1", "--step", "2") == 0
    assert_allclose(table()["S"], expected(frames[::2], (1, -1), (1, -1)), atol=1e-4)
    assert sq("melt.gsd", "--types", "2", "--overwrite") == 0
    second = [(box, positions[types == 1], types[types == 1]) for box, positions, types in frames]
    assert_allclose(table()["S"], expected(second), atol=1e-4)


def test_dumps_with_times_named_types_and_a_changing_count(frames):
    fewer = [(box, positions[i:], types[i:]) for i, (box, positions, types) in enumerate(frames)]
    text = dump_text([*fewer, (BOXES[0], [], [])]).replace(b"id type", b"id element")
    text = text.replace(b"ITEM: TIMESTEP", b"ITEM: TIME\n0.5\nITEM: TIMESTEP")
    save("dump.melt", b"ITEM: UNITS\nlj\n" + text)
    assert sq("dump.melt", "--weights", "1=2", "--weights", "2=-1") == 0
    assert_allclose(table()["S"], expected(fewer, (2, -1), (2, -1)), atol=1e-4)


def test_a_cut_off_compressed_dump(frames, capsys):
    save("dump.gz", gzip.compress(dump_text(frames))[:-200])
    assert sq("dump.gz") == 0
    assert "last frame is cut off" in capsys.readouterr().err
    assert_allclose(table()["S"], expected(frames[:2]), atol=1e-4)


def test_a_pdb_file_with_one_box_for_all_models(frames):
    same_box = [(BOXES[0], *rest) for _, *rest in frames]
    write_with_mdanalysis("melt.pdb", same_box)
    assert sq("melt.pdb") == 0
    assert_allclose(table()["S"], expected(same_box), atol=0.01)


def test_two_dimensions(frames):
    flat = [((7, 8, 1, 0.25, 0, 0), positions * [1, 1, 0], types) for _, positions, types in frames]
    write_gsd("flat.gsd", [((7, 8, 0, 0.25, 0, 0), *rest) for _, *rest in flat])
    assert sq("flat.gsd") == 0
    assert_allclose(table()["S"], expected(flat, axes=2), atol=1e-4)


@pytest.mark.parametrize("lost_bytes", [0, 3, 500])
@pytest.mark.parametrize("name", ["dump.melt", "melt.dcd", "melt.trr"])
def test_a_cut_off_last_frame_is_left_out_and_named(frames, capsys, name, lost_bytes):
    if name == "dump.melt":
        save(name, dump_text(frames))
    else:
        write_with_mdanalysis(name, frames)
    with open(name, "r+b") as file:
        file.truncate(file.seek(-lost_bytes, 2))
    assert sq(name) == 0
    assert ("last frame is cut off" in capsys.readouterr().err) == (lost_bytes > 0)
    assert_allclose(table()["S"], expected(frames[:2] if lost_bytes else frames), atol=1e-3)


def test_bad_input_is_named_and_nothing_is_overwritten(frames, capsys):
    write_gsd("melt.gsd", frames)
    write_gsd("no_box.gsd", [(None, *frames[0][1:])])
    write_gsd("bad_type.gsd", [(*frames[0][:2], np.full(COUNT, 2))])
    save("no_box.xyz", b"1\n\nAr 0 0 0\n")
    save("empty.gsd", b"")
    save("notes.txt", b"no trajectory\n")
    with open("melt.gsd", "rb") as whole:
        save("cut.gsd", whole.read()[:-300])
    for arguments, words in [
        (["no_box.xyz"], "no box"),
        (["no_box.gsd"], "no box"),
        (["bad_type.gsd"], "type id 2 is unknown"),
        (["melt.gsd", "--types", "C"], "type C is unknown: the file has 1, 2"),
        (["melt.gsd", "--start", "3"], "3 whole frames"),
        (["melt.gsd", "--q-max", "0.1"], "wave vector below --q-max 0.1"),
        (["cut.gsd"], "cut off"),
        (["empty.gsd"], "is empty"),
        (["notes.txt"], "cannot read notes.txt"),
        (["missing.gsd"], "missing.gsd"),
    ]:
        assert sq(*arguments) == 1
        assert words in capsys.readouterr().err
    save("out.png", b"mine")
    assert sq("melt.gsd") == 1
    assert "out.png exists" in capsys.readouterr().err


def test_freud_agrees_on_its_own_vectors(frames):
    freud = pytest.importorskip("freud")
    box, positions, _ = frames[0]
    theirs = freud.diffraction.StaticStructureFactorDirect(bins=3, k_max=3.05)
    theirs.compute((freud.Box(*box), positions))
    np.savetxt("vectors.csv", theirs.k_points, delimiter=",", encoding="utf-8-sig")
    write_gsd("melt.gsd", frames[:1])
    assert sq("melt.gsd", "--vectors", "vectors.csv") == 0
    assert_allclose(table()["S"], theirs.S_k, rtol=1e-4)


@pytest.mark.parametrize("content", [b"", b"1 2\n", b"1 2 nan\n", b"qx qy qz\n", b"\xff\xfe1\0"])
def test_a_bad_list_of_vectors_is_named(frames, content, capsys):
    write_gsd("melt.gsd", frames)
    save("vectors.txt", content)
    assert sq("melt.gsd", "--vectors", "vectors.txt") != 0
    assert "vectors.txt must" in capsys.readouterr().err
