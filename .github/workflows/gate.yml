# The project gates Lanternfall with its own action.
name: Performance
on: pull_request

permissions:
  contents: read
  pull-requests: write
  statuses: write

jobs:
  gate:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: |
          apt-get update && apt-get install -y git
          git config --system safe.directory '*'
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - run: ./dev setup
      - uses: ./
