name: SQL Server

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  conformance:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        version: ["2019", "2022"]
    services:
      sqlserver:
        image: mcr.microsoft.com/mssql/server:${{ matrix.version }}-latest
        env:
          ACCEPT_EULA: "Y"
          # The container lives for one job, and only that job can reach it.
          MSSQL_SA_PASSWORD: Throw-away-1
        ports: ["127.0.0.1:1433:1433"]
        options: >-
          --health-cmd "/opt/mssql-tools18/bin/sqlcmd -C -S 127.0.0.1 -U sa -P Throw-away-1 -b -Q 'SELECT 1'"
          --health-interval 5s --health-timeout 10s --health-retries 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - name: Run the conformance suite
        run: go test -count=1 -v -run /SQLServer ./internal/database/databasetest
        env:
          SSISTUNE_TEST_SQLSERVER: sqlserver://sa@127.0.0.1:1433?database=tempdb&encrypt=true&TrustServerCertificate=true
          SSISTUNE_PASSWORD: Throw-away-1
