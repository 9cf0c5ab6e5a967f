"""Race the decoder against its peers. To follow one run, read `run.measure`.

Nothing is imported here, so that a process which measures a peer's memory holds none of ours.
"""
