"""Settings, the split, the cached pipeline, and the choice of settings on folds."""
