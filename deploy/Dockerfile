# From the top of a clone: docker build -f deploy/Dockerfile -t glassbox .
FROM node:22-bookworm-slim AS web
WORKDIR /src
COPY package.json package-lock.json .npmrc ./
RUN npm ci --no-audit --no-fund
COPY web web
RUN npm run build

FROM golang:1.26-bookworm AS build
WORKDIR /src
ENV CGO_ENABLED=0
COPY go.mod go.sum ./
RUN go mod download
COPY . .
COPY --from=web /src/web/dist web/dist
COPY --from=web /src/node_modules node_modules
RUN go build -trimpath -ldflags='-s -w' -o /glassbox ./cmd/glassbox \
 && go run ./cmd/dist -notices > /THIRD-PARTY-NOTICES.txt

# llama.cpp's own build needs libgomp1, and on arm64 a newer C library than Debian 12's.
FROM debian:trixie-slim
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates curl libgomp1 python3 \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 10001 --user-group --home-dir /data glassbox \
 && install -d -m 700 -o glassbox -g glassbox /data
COPY --from=build /glassbox /usr/local/bin/
COPY --from=build /src/LICENSE /THIRD-PARTY-NOTICES.txt /usr/share/doc/glassbox/
USER 10001
WORKDIR /data
VOLUME /data
ENV GLASSBOX_HOME=/data GLASSBOX_ADDR=0.0.0.0:7667
EXPOSE 7667
HEALTHCHECK --interval=10s --timeout=5s CMD ["curl", "-fsS", "http://127.0.0.1:7667/healthz"]
ENTRYPOINT ["glassbox"]
CMD ["serve", "--no-open"]
