"""`python -m emplot`, for when the command is not on the path."""

from emplot.cli import main

if __name__ == "__main__":
    main()
