"""What the default method and the forecast know of texts, of the shared readers, and of one reader."""
