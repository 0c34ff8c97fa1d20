"""Learning weights for the signals from a workspace's own past."""
