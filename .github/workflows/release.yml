name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, platform: linux-x86_64, target: x86_64-unknown-linux-musl }
          - { os: ubuntu-24.04-arm, platform: linux-arm64, target: aarch64-unknown-linux-musl }
          - { os: macos-15, platform: macos-arm64, target: "" }
          - { os: macos-15-intel, platform: macos-x86_64, target: "" }
          - { os: windows-2025, platform: windows-x86_64, target: "" }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      DROPBAG_TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v6
      - run: rustup update stable && rustup default stable
      - if: matrix.target != ''
        run: rustup target add "$DROPBAG_TARGET" && sudo apt-get update && sudo apt-get install -y musl-tools
      - run: cargo test --locked
      - run: scripts/build-release
      - run: scripts/smoke-test target/dist/dropbag
      - name: Check that both executables are static
        if: runner.os == 'Linux'
        run: if readelf -d target/dist/dropbag target/dist/dropbag-server | grep NEEDED; then exit 1; fi
      - uses: taiki-e/install-action@v2
        with:
          tool: cargo-about
      - run: cargo about generate --locked --config .github/about.toml --output-file THIRD-PARTY.txt .github/about.hbs
      - run: scripts/package-release target/dist ${{ matrix.platform }} release THIRD-PARTY.txt
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.platform }}
          path: release

  publish:
    if: startsWith(github.ref, 'refs/tags/')
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v8
        with:
          path: release
          merge-multiple: true
      - name: Write the installers
        run: |
          url=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME
          for installer in install.sh install.ps1; do
            sed "s|@RELEASE_URL@|$url|" "scripts/$installer" >"release/$installer"
          done
      - run: gh release create "$GITHUB_REF_NAME" --draft release/*
        env:
          GH_TOKEN: ${{ github.token }}
