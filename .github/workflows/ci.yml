# Runs every check. The corpora are not in the repository, so their tests are left out here.
name: ci

on: [push, pull_request]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    # The tests open pages in Debian's Chromium; Ubuntu's is a snap.
    container: python:3.11-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: .ci/run
