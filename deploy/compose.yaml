# The service over workers on PostgreSQL. docs/deployment.md has the steps.
name: formscout

x-settings: &settings
  FORMSCOUT_DB: postgresql://formscout@db/formscout
  PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in deploy/.env}
  FORMSCOUT_CONTACT: ${FORMSCOUT_CONTACT:?Set FORMSCOUT_CONTACT in deploy/.env}
  FORMSCOUT_JSON_LOGS: "true"
  FORMSCOUT_SEARXNG_URL: ${FORMSCOUT_SEARXNG_URL:-}
  FORMSCOUT_BRAVE_KEY: ${FORMSCOUT_BRAVE_KEY:-}

x-formscout: &formscout
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    db:
      condition: service_healthy

services:
  db:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: formscout
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - catalog:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the server that sets up a new database listens on its socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, formscout]
      interval: 5s
      retries: 12

  web:
    <<: *formscout
    environment:
      <<: *settings
      FORMSCOUT_TOKEN: ${FORMSCOUT_TOKEN:?Set FORMSCOUT_TOKEN in deploy/.env}
      FORMSCOUT_PUBLIC_URL: ${FORMSCOUT_PUBLIC_URL:-}
      FORMSCOUT_WEBHOOK_URL: ${FORMSCOUT_WEBHOOK_URL:-}
      FORMSCOUT_WEBHOOK_SECRET: ${FORMSCOUT_WEBHOOK_SECRET:-}
    ports:
      - 127.0.0.1:8000:8000

  worker:
    <<: *formscout
    command: [worker]
    environment: *settings
    healthcheck:
      disable: true
    deploy:
      replicas: 2

volumes:
  catalog:
