"""Keywords as pages name them."""

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from annotator.models import Library
from annotator.queries.catalogue.vocabulary import Word, vocabulary_of

register = template.Library()


@register.simple_tag
def whole_name(library: Library, word: Word) -> SafeString:
    """With its parent, and wrapped rather than cut: species often differ only in the last word."""
    parent = vocabulary_of(library).words.get(word.parent_id or 0)
    above = format_html_join(
        "", '<span class="parent">{} › </span>', [[parent.name]] if parent else []
    )
    return format_html('<span class="whole-name">{}{}</span>', above, word.name)
