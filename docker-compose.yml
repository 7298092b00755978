# Needs POSTGRES_PASSWORD and TAGKIN_PHOTOS in a file named .env: see docs/docker.md.
name: tagkin

x-password: &password "${POSTGRES_PASSWORD:?choose a database password, and put it in .env}"

x-tagkin: &tagkin
  build:
    context: .
    args:
      TAGKIN_UID: ${TAGKIN_UID:-1000}
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment:
    DATABASE_URL: postgres://tagkin@database:5432/tagkin
    # Outside the URL, so that it may hold any character.
    PGPASSWORD: *password
    REDIS_URL: redis://redis:6379/0
    TZ: ${TZ:-UTC}
    TAGKIN_URL: ${TAGKIN_URL:-}
    TAGKIN_WORKERS: ${TAGKIN_WORKERS:-}
    TAGKIN_ENCODER: ${TAGKIN_ENCODER:-}
    TAGKIN_FACES: ${TAGKIN_FACES:-}
    TAGKIN_TEXT: ${TAGKIN_TEXT:-}
    TAGKIN_PREVIEWS: ${TAGKIN_PREVIEWS:-}
    TAGKIN_RESCAN_MINUTES: ${TAGKIN_RESCAN_MINUTES:-}
    TAGKIN_DAILY_BACKUPS: ${TAGKIN_DAILY_BACKUPS:-}
    TAGKIN_LOG_LEVEL: ${TAGKIN_LOG_LEVEL:-}
  volumes:
    - data:/data
    - models:/models
    - type: bind
      source: "${TAGKIN_PHOTOS:?put the path of your photo folder in .env}"
      target: /photos
      read_only: true
  depends_on:
    database: { condition: service_healthy }
    redis: { condition: service_healthy }

services:
  web:
    <<: *tagkin
    command: [serve, /photos, --host, 0.0.0.0, --port, "8000", --workers, "0"]
    ports:
      - ${TAGKIN_LISTEN:-127.0.0.1}:8000:8000
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - from http.client import HTTPConnection as C; c = C("127.0.0.1", 8000);
          c.request("GET", "/healthz"); assert c.getresponse().status == 200
      interval: 30s
      timeout: 10s
      start_period: 2m

  worker:
    <<: *tagkin
    command: [worker]
    healthcheck:
      # A worker of this container has reported to the database lately.
      test:
        - CMD
        - tagkin
        - shell
        - --no-imports
        - -c
        - from annotator.services.work.claims import local_workers; assert local_workers().exists()
      interval: 60s
      timeout: 30s
      start_period: 2m

  database:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: tagkin
      POSTGRES_DB: tagkin
      POSTGRES_PASSWORD: *password
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which the image's temporary first-start server does not listen on.
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, tagkin]
      interval: 5s
      start_period: 1m

  redis:
    image: redis:7
    restart: unless-stopped
    # It only wakes the workers, so nothing in it needs saving.
    command: [redis-server, --save, "", --appendonly, "no"]
    healthcheck:
      test: [CMD, redis-cli, -p, "6379", ping]
      interval: 5s

volumes:
  data:
  models:
  database:
