from celery import Celery

app = Celery("tagkin")
app.config_from_object("django.conf:settings", namespace="CELERY")
