"""Build the models that the rest of the package only reads."""
