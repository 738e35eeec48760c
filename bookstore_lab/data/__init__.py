"""From a file to typed rows: reading, history, splits and the leak check."""
