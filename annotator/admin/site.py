"""Django's admin as a read-only window on the database, for server administrators."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, URLResolver, reverse
from django.utils.decorators import method_decorator
from django.utils.functional import cached_property

from annotator.queries.access import libraries_of, require_server_administrator

MOST_ROWS = 10_000
# The site has its own pages for accounts, and nothing here is edited.
UNUSED = {"logout", "password_change", "password_change_done", "autocomplete", "view_on_site"}


class Site(admin.AdminSite):
    site_header = site_title = "Tagkin database"
    index_title = "Tables"
    index_template = "curate/admin_index.html"
    final_catch_all_view = False

    def has_permission(self, request: HttpRequest) -> bool:
        if request.user.is_authenticated:
            require_server_administrator(request.user)
        return request.user.is_authenticated

    @method_decorator(login_not_required)
    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """It takes no password, so there is no way round the site's throttled sign-in."""
        index = reverse("admin:index")
        return redirect(index) if self.has_permission(request) else redirect_to_login(index)

    def index(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return super().index(request, {"libraries": libraries_of(request.user)})

    def get_urls(self) -> list[URLResolver | URLPattern]:
        return [url for url in super().get_urls() if getattr(url, "name", None) not in UNUSED]


class FirstRows(Paginator):  # type: ignore[type-arg]
    """Counting a large table takes seconds, so lists end early; filters reach the rest."""

    @cached_property
    def count(self) -> int:
        rows: Any = self.object_list
        return int(rows.order_by().values("pk")[:MOST_ROWS].count())

    @property
    def is_cut_short(self) -> bool:
        return self.count == MOST_ROWS


class Table(admin.ModelAdmin):  # type: ignore[type-arg]
    """Each subclass is ordered by an index, and by nothing else."""

    paginator = FirstRows
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    sortable_by = ()
    actions = None
    list_per_page = 50
    change_form_template = "curate/admin_row.html"
    change_list_template = "curate/admin_list.html"
    # Large columns, which only the page of one row reads.
    deferred: tuple[str, ...] = ()

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).defer(*self.deferred)

    def get_urls(self) -> list[URLPattern]:
        return [
            url for url in super().get_urls() if (url.name or "").endswith(("changelist", "change"))
        ]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


site = Site()
