# A GitHub workflow that checks, tests and builds a seed at the root of its repository.
# Copy it to .github/workflows/, and set the repository variable DROPBAG_RELEASE_URL to the address of a dropbag
# release's files. Anyone who can read the repository can download the sealed file, which holds all of the seed's data.
name: seed

on: [push, pull_request]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - name: Install dropbag
        shell: bash
        run: curl -fsSL "$DROPBAG_RELEASE_URL/install.sh" | sh
        env:
          DROPBAG_RELEASE_URL: ${{ vars.DROPBAG_RELEASE_URL }}
      - run: dropbag check --deny-warnings
      - run: dropbag build -o "$RUNNER_TEMP/coach"
      - run: '"$RUNNER_TEMP/coach" test --junit "$RUNNER_TEMP/results.xml"'
      - uses: actions/upload-artifact@v7
        with:
          name: coach
          path: ${{ runner.temp }}/coach
