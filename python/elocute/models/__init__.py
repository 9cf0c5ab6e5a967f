"""Read and write acoustic models, dictionaries and trained weights."""
