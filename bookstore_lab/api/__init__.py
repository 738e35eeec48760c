"""The commands as functions, for notebooks. Each keyword is the option of the same name."""
