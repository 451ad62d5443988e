"""A tree as a picture. `boxes.py` chooses what to show, and `diagram.py` lays that out and paints it."""
