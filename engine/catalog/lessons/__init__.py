"""The lessons. `contents` has their words, and the other modules build their projects."""
