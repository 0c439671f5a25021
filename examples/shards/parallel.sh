#!/bin/sh
# Usage: parallel.sh STUDY.yaml DIR N
# Runs N shards under GNU parallel. The fits come first, while the machine is still quiet.
set -eu
contactlab suite "$1" --out "$2" --fit-only
seq "$3" | parallel --quote contactlab suite "$1" --out "$2" --shard "{}/$3" >/dev/null
contactlab report "$2"
