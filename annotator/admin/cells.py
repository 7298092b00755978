"""Arrays and links as the admin shows them."""

from collections.abc import Iterable, Sequence

from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.http import urlencode
from django.utils.safestring import SafeString


def table(headings: Sequence[object], rows: Iterable[Sequence[object]]) -> SafeString:
    def line(cell: str, values: Sequence[object]) -> tuple[SafeString]:
        texts = ((f"{value:.4g}" if isinstance(value, float) else value,) for value in values)
        return (format_html_join("", f"<{cell}>{{}}</{cell}>", texts),)

    lines = [line("th", headings), *(line("td", row) for row in rows)]
    return format_html(
        '<div class="array" tabindex="0"><table>{}</table></div>',
        format_html_join("", "<tr>{}</tr>", lines),
    )


def lists(field: str, pk: int, *models: str) -> SafeString:
    """Links to the rows of other tables that point at this one."""
    query = urlencode({f"{field}__id__exact": pk})
    links = ((reverse(f"admin:annotator_{name}_changelist"), query, name) for name in models)
    return format_html_join(" · ", '<a href="{}?{}">{}</a>', links)


def page(label: str, name: str, *arguments: int) -> SafeString:
    """A link to a page of the site."""
    return format_html('<a href="{}">{}</a>', reverse(name, args=arguments), label)
