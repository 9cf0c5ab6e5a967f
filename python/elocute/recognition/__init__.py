"""Run the decoder: features, word graphs and alignment."""
