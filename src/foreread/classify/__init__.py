"""Text to vectors and concepts."""
