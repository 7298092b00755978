class Refused(ValueError):
    """Something was asked that cannot be done. The message tells the user why."""
