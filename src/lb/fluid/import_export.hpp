// Sweeps that set the stored state, or copy it out. They act as the last step's sweep did.
#pragma once

#include "lb/fluid/caller_fields.hpp"
#include "lb/storage/storage.hpp"

namespace lamina::lb::detail {

enum class Basis { full, deviations };

template <class Real, class Space>
void export_populations(const Space& exec, const FluidStorage<Real, Space>& storage,
                        const Field<Real, directions>& pdfs, Basis basis);

template <class Real, class Space>
void import_populations(const Space& exec, const FluidStorage<Real, Space>& storage,
                        const Field<const Real, directions>& pdfs, Basis basis);

template <class Real, class Space>
void import_force(const Space& exec, const FluidStorage<Real, Space>& storage,
                  const Field<const Real, 3>& force);

template <class Real, class Space>
void import_equilibrium(const Space& exec, const FluidStorage<Real, Space>& storage,
                        const Hydrodynamics<const Real>& fields);

template <class Real, class Space>
void set_steady_shear(const Space& exec, const FluidStorage<Real, Space>& storage);

}  // namespace lamina::lb::detail
