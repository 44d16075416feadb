// Shear protocols: how the periodic image above the box moves along the flow.
#pragma once

#include <functional>

namespace lamina::lb {

/// Of the image above the box, along the flow.
struct Motion {
  double displacement = 0;
  double velocity = 0;
};

/// The image's motion at a time counted in steps from when the protocol was set. Only changes of
/// the displacement matter, so the offset stays continuous. An empty function means no shear.
using Shear = std::function<Motion(double time)>;

/// The images stand still.
Shear no_shear();

/// displacement = velocity * time
Shear linear(double velocity);

/// displacement = amplitude * sin(angular_frequency * time)
Shear oscillatory(double amplitude, double angular_frequency);

}  // namespace lamina::lb
