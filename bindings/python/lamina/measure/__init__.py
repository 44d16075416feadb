"""lamina-measure: the observables and scales of a gauge ensemble."""
