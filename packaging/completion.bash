# Bash completion for contactlab. It asks the program for its commands, flags and names.
# shellcheck shell=bash

# The functions below share these variables of _contactlab: program, current and words.

_contactlab_offer() {
    local name
    for name; do
        if [[ $name == "$current"* ]]; then COMPREPLY+=("$name"); fi
    done
}

_contactlab_offer_lines() {
    local names
    mapfile -t names
    _contactlab_offer "${names[@]}"
}

# Takes compgen's -f or -d.
_contactlab_offer_paths() {
    compopt -o filenames 2>/dev/null
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen "$1" -- "$current")
}

# A plug-in on the line is not loaded, since a key press should not run its code.
_contactlab_offer_listed() {
    _contactlab_offer_lines < <("$program" list "$1" 2>/dev/null |
        sed -n 's/^  \([^ :]*\): .*/\1/p')
}

# Offers the first "a|b|c" of a line of help.
_contactlab_offer_choices() {
    if [[ $1 =~ [a-z0-9-]+(\|[a-z0-9-]+)+ ]]; then
        _contactlab_offer_lines <<<"${BASH_REMATCH[0]//|/$'\n'}"
    fi
}

# Takes a flag's line of help.
_contactlab_value() {
    case $1 in
    "--narrowphase "*) _contactlab_offer_listed narrowphases ;;
    *" SPEC  "*) _contactlab_offer_listed solvers ;;
    *" DIR  "*) _contactlab_offer_paths -d ;;
    *" FILE"*) _contactlab_offer_paths -f ;;
    *) _contactlab_offer_choices "$1" ;;
    esac
}

# Takes a command's operands, as its usage shows them.
_contactlab_operand() {
    case $1 in
    SCENE*) _contactlab_offer_listed scenes ;;&
    STUDY*) _contactlab_offer_listed studies ;;&
    DIR*) _contactlab_offer_paths -d ;;
    [A-Z]*) _contactlab_offer_paths -f ;;
    *) _contactlab_offer_choices "$1" ;;
    esac
}

_contactlab_after_command() {
    local help flag=${words[-1]}
    help=$("$program" "$1" --help 2>/dev/null)
    if [[ $flag == = ]]; then flag=${words[-2]}; fi
    if [[ $help =~ $'\n  '("$flag"\ [A-Z][^$'\n']*) ]]; then
        _contactlab_value "${BASH_REMATCH[1]}"
    elif [[ $current == -* ]]; then
        _contactlab_offer_lines < <(sed -n 's/^  \(--[a-z-]*\).*/\1/p' <<<"$help")
    elif [[ $flag != : && $help =~ "Usage: contactlab $1 "([^$'\n']*) ]]; then
        _contactlab_operand "${BASH_REMATCH[1]}"
    fi
}

# Bash splits "--flag=value" into three words, and gives the part to complete as $2.
_contactlab() {
    local program=${1/#\~\//$HOME/} current=$2 words=("${COMP_WORDS[@]:0:COMP_CWORD}") commands word
    COMPREPLY=()
    if [[ ${COMP_WORDS[COMP_CWORD]} == [=:] ]]; then words+=("${COMP_WORDS[COMP_CWORD]}"); fi
    commands=$("$program" --help 2>/dev/null | sed -n 's/^  \([a-z-]*\)  .*/\1/p')
    for word in "${words[@]:1}"; do
        if [[ $'\n'$commands$'\n' == *$'\n'"$word"$'\n'* ]]; then
            _contactlab_after_command "$word"
            return
        fi
    done
    _contactlab_offer_lines <<<"$commands"
    if [[ $current == -* ]]; then _contactlab_offer --help --version; fi
}

complete -F _contactlab contactlab
