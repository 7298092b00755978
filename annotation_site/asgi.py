import threading

import django

django.setup(set_prefix=False)

from annotator.serving.handler import Handler  # noqa: E402
from annotator.views.warming import look_after_memory  # noqa: E402

application = Handler()
threading.Thread(target=look_after_memory, daemon=True).start()
