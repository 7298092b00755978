import threading

from django.core.wsgi import get_wsgi_application

application = get_wsgi_application()

from annotator.views.warming import look_after_memory  # noqa: E402

threading.Thread(target=look_after_memory, daemon=True).start()
