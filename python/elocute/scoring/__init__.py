"""Judge a reading: the `Scorer` and the methods behind it."""
