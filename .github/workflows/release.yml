name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+", "v[0-9]+.[0-9]+.[0-9]+-*"]

permissions:
  contents: read

env:
  RELEASE_TAG: ${{ github.ref_name }}

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-go@v7
        with:
          go-version: stable
      - run: make test

  publish:
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-go@v7
        with:
          go-version: stable
          # A release is built from nothing that another run has left.
          cache: false
      - run: make dist
      - name: Install the archive as a user would, and run the demo
        run: |
          mkdir -p "$RUNNER_TEMP/releases/download"
          cp -R dist "$RUNNER_TEMP/releases/download/$RELEASE_TAG"
          PLAINSTEP_RELEASES="file://$RUNNER_TEMP/releases" PLAINSTEP_INSTALL_DIR="$RUNNER_TEMP/bin" sh install.sh "$RELEASE_TAG"
          cd "$RUNNER_TEMP" && bin/plainstep demo
      - name: Publish the archives
        run: |
          prerelease=false
          if [[ $RELEASE_TAG == *-* ]]; then prerelease=true; fi
          gh release create "$RELEASE_TAG" dist/* install.sh --verify-tag --generate-notes --prerelease="$prerelease"
        env:
          GH_TOKEN: ${{ github.token }}
