"""The reference cases in LAMINA_CASES."""

import numpy as np
from numpy.testing import assert_allclose

from lamina import fourier, gauge, lb


def dtype_of(case):
    return {"single": np.float32, "double": np.float64}[case["precision"]]


def test_fourier(cases, library):
    for case in cases("fourier"):
        box, expected = fourier.Box(*case["box"]), case["expected"]
        normalization, factor = {
            "N": ("per_particle", 1 / len(case["positions"])),
            "V": ("per_volume", 1 / box.volume),
            "none": ("none", 1),
        }[case["normalization"]]
        modes = {key: case[key] for key in ("miller", "wave_vectors", "phases") if key in case}
        for dtype in [np.float64, np.float32][: 1 + case["fp32_exact"]]:
            plan = fourier.Plan(box, **modes, normalization=normalization, dtype=dtype)
            positions = library.put(case["positions"].astype(dtype))
            kinds = {"types": library.put(case["types"]), "amplitudes": case["amplitudes"]}
            sizes = abs(case["amplitudes"][case["types"]])
            bound = 4 * np.finfo(dtype).eps * (1 + case["max_phase"])
            rho = library.get(plan.modes(positions, **kinds))
            assert_allclose(rho, expected["modes"] @ [1, 1j], rtol=0, atol=bound * sizes.sum())
            lengths = np.linalg.norm(expected["wave_vectors"], axis=1).sum()
            assert_allclose(
                library.get(plan.forces(positions, case["bias"], **kinds)),
                expected["forces"],
                rtol=0,
                atol=bound * abs(case["bias"]) * factor * sizes.max() * lengths,
            )


def test_lb_collide(cases):
    for case in cases("lb_collide"):
        pdfs = case["pdfs"].astype(dtype_of(case))
        lb.collide(
            pdfs, case["force"], omega=case["omega"], shear_velocity=case["v_s"], ghost_layers=0
        )
        assert_allclose(pdfs, case["expected"]["pdfs"], rtol=0, atol=case["tolerance"])


def test_lb_steps(cases, library):
    for case in cases("lb_steps"):
        fluid = lb.Fluid(
            case["size"],
            viscosity=(1 / case["omega"] - 0.5) / 3,
            shear=lb.linear(case["v_s"]),
            offset=case["offset0"],
            dtype=dtype_of(case),
        )
        fluid.set_populations(library.put(case["pdfs"]))
        fluid.set_force_field(library.put(case["force"]))
        expected, tolerance = case["expected"], case["tolerance"]
        fluid.step(case["steps"] - 1)
        assert_allclose(fluid.velocity(), expected["velocity"], rtol=0, atol=tolerance)
        fluid.step()
        assert_allclose(fluid.populations(), expected["pdfs"], rtol=0, atol=tolerance)


def test_lb_suspension(cases, library):
    for case in cases("lb_suspension"):
        fluid = lb.Fluid(
            case["size"],
            viscosity=(1 / case["omega"] - 0.5) / 3,
            shear=lb.linear(case["v_s"]),
            offset=case["offset0"],
        )
        fluid.set_walls(library.put(case["solid"]), library.put(case["wall_velocity"]))
        fluid.set_populations(library.put(case["pdfs"]))
        fluid.set_force_field(library.put(case["force"]))
        swarm = case["particles"]
        for _ in range(case["steps"]):
            before = fluid.wall_forces()
            drags = library.get(fluid.coupled_step(**{k: library.put(swarm[k]) for k in swarm}))
            swarm["velocities"] += (swarm["forces"] + drags) / swarm["masses"][:, None]
            swarm["positions"] += swarm["velocities"]
        found = swarm | {"pdfs": fluid.populations(), "drags": drags}
        found["wall_forces"] = before.from_fluid + fluid.wall_forces().from_particles
        for key, expected in case["expected"].items():
            assert_allclose(found[key], expected, rtol=0, atol=case["tolerance"], err_msg=key)


def test_gauge_force(cases, library):
    for case in cases("gauge_force"):
        inputs, expected = case["inputs"], case["expected"]["momentum"]
        lattice = gauge.Lattice(inputs["dims"])
        links, momenta = gauge.Links(lattice), gauge.Momenta(lattice)
        links.import_milc(library.put(inputs["links"]))
        momenta.import_milc(library.put(inputs["momentum"]))
        table = gauge.PathTable(
            [
                [
                    (steps[steps >= 0], c)
                    for steps, c in zip(paths, inputs["path_coeff"], strict=True)
                ]
                for paths in inputs["paths"]
            ]
        )
        gauge.Force(lattice, table).update(momenta, links, inputs["eb3"])
        assert_allclose(momenta.export_milc(), expected, rtol=0, atol=1e-13 * abs(expected).max())


def test_gauge_files(cases):
    for case in cases("gauge_files"):
        for file in case["files"]:
            links = gauge.read(case["folder"] / file["file"])
            assert list(links.lattice.extents) == file["dims"]
            assert abs(gauge.plaquette(links) - file["plaquette"]) <= file["tolerance"]
