name: CI

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    container:
      image: golang:1.26-bookworm
      # The sandbox's tests make namespaces.
      options: --privileged --init
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run

  browsers:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    container:
      image: golang:1.26-bookworm
      # The browsers run in a network namespace.
      options: --privileged --init --shm-size 1g
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: apt-get update -qq && apt-get install -y -qq bzip2 firefox-esr webkit2gtk-driver xvfb xauth iproute2
      - uses: mamba-org/setup-micromamba@v2
      - run: make test-browsers

  image:
    if: github.event_name == 'push' && github.ref == 'refs/heads/main'
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: read
      packages: write
    outputs:
      image: ${{ steps.publish.outputs.image }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: docker build -f deploy/Dockerfile -t glassbox .
      - name: Start it on PostgreSQL
        working-directory: deploy
        run: |
          printf 'GLASSBOX_TOKEN=%s\nPOSTGRES_PASSWORD=%s\n' "$(openssl rand -hex 24)" "$(openssl rand -hex 24)" > .env
          docker compose up --no-build --wait
          docker compose down --volumes
      - id: publish
        env:
          TOKEN: ${{ github.token }}
        run: |
          name="ghcr.io/${GITHUB_REPOSITORY,,}"
          docker login "${name%%/*}" --username "$GITHUB_ACTOR" --password-stdin <<< "$TOKEN"
          for tag in "$GITHUB_SHA" main; do
            docker tag glassbox "$name:$tag"
            docker push "$name:$tag"
          done
          echo "image=$name:$GITHUB_SHA" >> "$GITHUB_OUTPUT"

  deploy:
    if: vars.DEPLOY_TARGET != ''
    needs: image
    runs-on: ubuntu-latest
    concurrency: deploy
    permissions:
      packages: read
    steps:
      - env:
          TARGET: ${{ vars.DEPLOY_TARGET }}
          KNOWN_HOSTS: ${{ vars.DEPLOY_KNOWN_HOSTS }}
          KEY: ${{ secrets.DEPLOY_SSH_KEY }}
          IMAGE: ${{ needs.image.outputs.image }}
          TOKEN: ${{ github.token }}
        # The package may be private. The host signs in for this pull alone, and its own logins are left as they are.
        run: |
          umask 077
          printf '%s\n' "$KEY" > key
          printf '%s\n' "$KNOWN_HOSTS" > known_hosts
          { printf 'token=%q\n' "$TOKEN"; cat; } << 'END' | ssh -i key -o UserKnownHostsFile=known_hosts -o BatchMode=yes "$TARGET" sh -es -- "$IMAGE" "$GITHUB_REPOSITORY_OWNER"
          cd glassbox
          login=$(mktemp -d)
          trap 'rm -rf "$login"' EXIT
          daemon=$(docker context inspect --format '{{.Endpoints.docker.Host}}')
          printf %s "$token" | docker --config "$login" --host "$daemon" login "${1%%/*}" --username "$2" --password-stdin
          docker --config "$login" --host "$daemon" pull "$1"
          docker tag "$1" glassbox
          docker compose up --no-build --wait
          END

  release:
    if: github.event_name == 'push' && startsWith(github.ref, 'refs/tags/v')
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          cache: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: make dist
      - env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --generate-notes
