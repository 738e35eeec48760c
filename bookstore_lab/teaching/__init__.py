"""For the class: the lab on many seeds, the pitfalls, and how the seed was picked."""
