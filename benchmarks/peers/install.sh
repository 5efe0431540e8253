#!/bin/sh
# usage: install.sh FOLDER
# Installs the peers that Debian lacks. The benchmarks leave out any that is missing.
set -eu

folder=$1
mkdir -p "$folder"

if command -v npm >/dev/null; then
    npm install --prefix "$folder" --no-audit --no-fund @spider-rs/spider-rs@0.0.157 \
        playwright-core@1 esbuild@0 react@18 react-dom@18 react-router-dom@6
else
    echo "No npm, so no spider-rs or Playwright." >&2
fi

if ! command -v micromamba >/dev/null; then
    echo "No micromamba, so no DuckDB or lychee unless they are on PATH." >&2
elif [ ! -d "$folder/conda" ]; then
    micromamba create --yes --quiet --prefix "$(realpath "$folder")/conda" \
        --override-channels --channel conda-forge duckdb-cli lychee
fi
