"""Photos of the same day in earlier years."""

import calendar
from datetime import date


def on_this_day(day: date) -> str:
    """The search for them. A day without a year finds no guessed date, and no month or year."""
    days = [f"{day.day} {calendar.month_name[day.month]}"]
    if (day.month, day.day) == (2, 28) and not calendar.isleap(day.year):
        days.append("29 February")
    either = " OR ".join(f'date:"{one}"' for one in days)
    return f"{f'({either})' if days[1:] else either} before:{day.year}"
