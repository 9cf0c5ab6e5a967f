"""The tune and timing of speech: pitch, stress, prominence, and imitation of a model reading."""
