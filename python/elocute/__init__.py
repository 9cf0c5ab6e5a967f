"""Offline pronunciation scoring for language learners."""
