# From the project's root: docker build -f deploy/Dockerfile -t formscout .

FROM python:3.11-slim AS build
WORKDIR /source
COPY requirements/main.txt .
RUN python -m venv /opt/formscout && /opt/formscout/bin/pip install --no-cache-dir -r main.txt
COPY pyproject.toml README.md LICENSE ./
COPY crawler crawler
COPY models models
COPY seeds seeds
RUN /opt/formscout/bin/pip install --no-cache-dir --no-deps .

FROM python:3.11-slim
RUN useradd --uid 10001 --create-home formscout && install -d -o formscout /data
COPY --from=build /opt/formscout /opt/formscout
ENV PATH=/opt/formscout/bin:$PATH
USER 10001
# The catalog is formscout.db here, unless FORMSCOUT_DB names another.
WORKDIR /data
EXPOSE 8000
HEALTHCHECK --start-period=30s CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["formscout"]
CMD ["serve", "--host", "0.0.0.0"]
