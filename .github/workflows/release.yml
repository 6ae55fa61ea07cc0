name: Release

# A tag such as v0.1.0 publishes the installers. A manual run only builds and checks them.
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Check that the tag is the app's version
        if: github.ref_type == 'tag'
        run: grep -Fx "__version__ = \"${GITHUB_REF_NAME#v}\"" analysis/markerbench/__init__.py
      - run: .ci/run

  build:
    needs: test
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: windows, runner: windows-2022 }
          - { system: macos, runner: macos-15 }
          - { system: macos, runner: macos-15-intel }
          # The oldest on offer, since the build needs its C library or a newer one.
          - { system: linux, runner: ubuntu-22.04 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    env:
      PYTHONUTF8: "1"
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Set up signing and notarising, if their secrets are given
        if: matrix.system == 'macos'
        env:
          CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE }}
          CERTIFICATE_PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
          IDENTITY: ${{ secrets.MACOS_SIGNING_IDENTITY }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_PASSWORD: ${{ secrets.APPLE_APP_PASSWORD }}
          APPLE_TEAM: ${{ secrets.APPLE_TEAM_ID }}
        run: |
          [ -n "$CERTIFICATE" ] || exit 0
          keychain="$RUNNER_TEMP/signing.keychain-db"
          password=$(uuidgen)
          security create-keychain -p "$password" "$keychain"
          security set-keychain-settings "$keychain"
          security unlock-keychain -p "$password" "$keychain"
          security list-keychains -d user -s "$keychain" login.keychain-db
          base64 --decode <<<"$CERTIFICATE" >"$RUNNER_TEMP/signing.p12"
          security import "$RUNNER_TEMP/signing.p12" -k "$keychain" -P "$CERTIFICATE_PASSWORD" -T /usr/bin/codesign
          security set-key-partition-list -S apple-tool:,apple: -k "$password" "$keychain" >/dev/null
          echo "MACOS_SIGNING_IDENTITY=$IDENTITY" >>"$GITHUB_ENV"
          [ -n "$APPLE_ID" ] || exit 0
          xcrun notarytool store-credentials markerbench --keychain "$keychain" \
            --apple-id "$APPLE_ID" --password "$APPLE_PASSWORD" --team-id "$APPLE_TEAM"
          echo "MACOS_NOTARY_KEYCHAIN=$keychain" >>"$GITHUB_ENV"
      - run: python packaging/build.py ${{ matrix.system }}
      - run: python packaging/verify.py ${{ matrix.system }}
      - uses: actions/upload-artifact@v4
        with:
          name: installer-${{ matrix.runner }}
          path: build/installers/*
          if-no-files-found: error
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: self-test-${{ matrix.runner }}
          path: build/verified/*/self-test

  publish:
    needs: build
    if: github.event_name == 'push'
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: installer-*
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum Markerbench-* >SHA256SUMS.txt
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes Markerbench-* SHA256SUMS.txt
