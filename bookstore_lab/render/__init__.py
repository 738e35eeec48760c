"""Views of a result. A renderer never fits, resamples or chooses."""
