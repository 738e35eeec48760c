"""Topic models: terms and their weights, a sentence encoder, fitting, and freezing."""
