from fastsubs_module.measurement import FastSubsMeasurement  # noqa: F401
