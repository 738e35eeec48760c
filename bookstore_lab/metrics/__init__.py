"""Arrays in, records out. Nothing here reads a file, fits a model or prints."""
