"""`python -m elocute` is the `elocute` command."""

from elocute.cli import main

if __name__ == "__main__":
    main()
