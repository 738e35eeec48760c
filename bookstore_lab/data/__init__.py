"""From a table to rows that a model may honestly learn from: history, splits, rules and leaks."""
