#!/usr/bin/env bash
# Compiles a plug-in of contactlab. CMake fills in the words between at signs.
set -euo pipefail

USAGE='Compile a plug-in of contactlab.

Usage: contactlab-cc FILE.c... -o FILE.so [FLAG...]

A file that includes the kit is compiled for each precision and vector width, and any other once.
Each gets -O3, and the flags that give the same bits on every processor. Other flags, such as -g,
-Wall, -I, -D and -l, go to the compiler, which is cc unless CC names another.

Example:
  contactlab-cc plugin_vector.c -o mine.so'

VARIANTS='@variants@' # name, bytes of a vector, flags
read -ra KERNEL_FLAGS <<<'@kernel_flags@'
read -ra LINK_FLAGS <<<'@link_flags@'
read -ra COMPILER <<<"${CC:-cc}"
HEADERS=$(dirname "$(realpath "$0")")/'@way_to_headers@'

refuse() {
    printf "contactlab-cc: %s\nSee 'contactlab-cc --help'.\n" "$1" >&2
    exit 2
}

sources=() flags=(-O3 -fPIC -fvisibility=hidden "-I$HEADERS") libraries=("${LINK_FLAGS[@]}") output=''
while (($# > 0)); do
    case $1 in
    -h | --help) echo "$USAGE" && exit ;;
    -o | -I | -D | -U | -L | -l | -isystem | -include)
        (($# > 1)) || refuse "$1 needs a value"
        set -- "$1$2" "${@:3}"
        continue
        ;;
    -o*) output=${1#-o} ;;
    -l* | -L* | -Wl,* | *.[oa] | *.so) libraries+=("$1") ;;
    -*) flags+=("$1") ;;
    *.c) sources+=("$1") ;;
    *) refuse "$1 is no C file" ;;
    esac
    shift
done
((${#sources[@]} > 0)) || refuse 'no C file is given'
[[ -n $output ]] || refuse 'name the plug-in, as in -o mine.so'
for source in "${sources[@]}"; do
    [[ -f $source ]] || refuse "$source: no such file"
    [[ ! $output -ef $source ]] || refuse "$output is a source, and would be lost"
done
flags+=("${KERNEL_FLAGS[@]}")

objects=$(mktemp -d)
trap 'rm -rf "$objects"' EXIT

# compile_variant SOURCE OBJECT_PREFIX BITS NAME BYTES FLAG...
compile_variant() {
    "${COMPILER[@]}" "${flags[@]}" "-DCLAB_VARIANT=$4_f$3" "-DCLAB_REAL_BITS=$3" \
        "-DCLAB_VECTOR_BYTES=$5" "${@:6}" -c "$1" -o "$2-$4-$3.o"
}

# The variant that holds the whole file goes first and alone, so that a mistake is shown once.
compile_kernel() {
    local words bits jobs=() job failed=0
    read -ra words <<<"${VARIANTS#$'\n'}"
    compile_variant "$1" "$2" 64 "${words[@]}"
    while read -ra words; do
        for bits in 32 64; do
            [[ ${words[0]:-} && ${words[0]}$bits != scalar64 ]] || continue
            compile_variant "$1" "$2" "$bits" "${words[@]}" 2>"$2-${#jobs[@]}.log" &
            jobs+=($!)
        done
    done <<<"$VARIANTS"
    for job in "${!jobs[@]}"; do
        if ! wait "${jobs[job]}" && ((failed++ == 0)); then
            cat "$2-$job.log" >&2
            echo 'contactlab-cc: this compiles for one double, but not for every kind of lanes' >&2
        fi
    done
    ((failed == 0))
}

for index in "${!sources[@]}"; do
    included=$("${COMPILER[@]}" "${flags[@]}" -M "${sources[index]}")
    if [[ $included == *contactlab/kit/lanes.h* ]]; then
        compile_kernel "${sources[index]}" "$objects/$index"
    else
        "${COMPILER[@]}" "${flags[@]}" -c "${sources[index]}" -o "$objects/$index.o"
    fi
done
"${COMPILER[@]}" "${flags[@]}" "$objects"/*.o -o "$output" "${libraries[@]}" -lm
