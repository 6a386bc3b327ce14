"""`python -m matchability`: the command line."""

from matchability.cli.app import main

if __name__ == "__main__":
    main()
