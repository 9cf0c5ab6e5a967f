"""Rebuild the shipped weights of the learned and posterior methods. This alone needs PyTorch."""
