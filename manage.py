#!/usr/bin/env python3
"""The `tagkin` command, for those who expect a manage.py."""

from annotation_site.cli import main

if __name__ == "__main__":
    main()
