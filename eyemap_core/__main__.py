"""`python -m eyemap_core` is the `eyemap` command."""

from .cli import main

if __name__ == "__main__":
    main()
