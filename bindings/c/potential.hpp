#pragma once

#include <variant>

#include <lamina/fourier.hpp>

#include "c/call.hpp"

struct lamina_potential : lamina::bindings::c::Object {
  template <class Potential>
  explicit lamina_potential(Potential made) : potential(std::move(made)) {}

  mutable std::variant<lamina::fourier::HarmonicUmbrella, lamina::fourier::Metadynamics<>>
      potential;
};
