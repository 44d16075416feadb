"""lamina-sq: the structure factor of a trajectory."""
