"""Read the files of a CMU Sphinx acoustic model folder into plain arrays."""
