# Glassbox on PostgreSQL. Copy env.example to .env, fill it in, then: docker compose up -d
name: glassbox

services:
  glassbox:
    image: ${GLASSBOX_IMAGE:-glassbox}
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    # The sign-in link does not belong in docker logs.
    command: [serve, --no-open, --no-link]
    env_file: .env
    environment:
      GLASSBOX_DATABASE_URL: postgres://glassbox:${POSTGRES_PASSWORD:?set it in .env}@postgres/glassbox
      GLASSBOX_TOKEN: ${GLASSBOX_TOKEN:?set it in .env}
      GLASSBOX_DRAIN_SECONDS: "25"
      POSTGRES_PASSWORD: ""
    # Only this machine can connect. Put a TLS proxy or a tunnel in front.
    ports:
      - 127.0.0.1:7667:7667
    volumes:
      - home:/data
    depends_on:
      postgres:
        condition: service_healthy
    init: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 40s
    restart: unless-stopped

  postgres:
    image: postgres:17-bookworm
    environment:
      POSTGRES_USER: glassbox
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that makes the database listens only on a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=glassbox]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  home:
  database:
