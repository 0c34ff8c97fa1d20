"""The concepts that a reader will enter."""
