FROM python:3.11-slim-trixie AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/tagkin && /opt/tagkin/bin/pip install --no-cache-dir -c constraints.txt .

FROM python:3.11-slim-trixie
# What the wheels link to and the base image lacks; .ci/image-libraries checks the list.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libexpat1 \
    && rm -rf /var/lib/apt/lists/*
# The user that your photos are readable by.
ARG TAGKIN_UID=1000
RUN useradd --uid "$TAGKIN_UID" --create-home tagkin \
    && install -d -o tagkin -m 700 /data /models
COPY --from=build /opt/tagkin /opt/tagkin
ENV PATH=/opt/tagkin/bin:$PATH TAGKIN_HOME=/data TAGKIN_MODEL_CACHE=/models PYTHONUNBUFFERED=1
USER tagkin
WORKDIR /data
VOLUME ["/data", "/models"]
EXPOSE 8000
ENTRYPOINT ["tagkin"]
CMD ["serve", "--host", "0.0.0.0"]
