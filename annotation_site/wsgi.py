import threading

from django.core.wsgi import get_wsgi_application

application = get_wsgi_application()

from annotator.views.warming import warm_up  # noqa: E402

threading.Thread(target=warm_up, daemon=True).start()
