#!/bin/sh
# Usage: slurm.sh STUDY.yaml DIR N
# Submits N shards as a Slurm job array, and a report for when they have ended. Every node must see
# DIR. Each shard asks for a whole node, so that nothing disturbs its times.
set -eu
export STUDY="$1" DIR="$2" SHARDS="$3"
contactlab suite "$STUDY" --out "$DIR" --dry-run >/dev/null
array=$(sbatch --parsable --exclusive --array="1-$SHARDS" <<'JOB'
#!/bin/sh
exec contactlab suite "$STUDY" --out "$DIR" --shard "$SLURM_ARRAY_TASK_ID/$SHARDS"
JOB
)
sbatch --dependency="afterany:${array%%;*}" <<'JOB'
#!/bin/sh
exec contactlab report "$DIR"
JOB
