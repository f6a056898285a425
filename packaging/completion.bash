# shellcheck shell=bash
# Bash completion for brine. The build fills in its commands and options.

_brine() {
  local -a commands=()
  local -A options=() values=()
  # @bash-commands@
  # @bash-options@
  # @bash-values@

  local current=$2 previous=${COMP_WORDS[COMP_CWORD - 1]} command=none word words
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    [[ $command == none && " ${commands[*]} " == *" $word "* ]] && command=$word
  done

  # Bash splits --format=json into three words.
  if [[ $previous == = ]]; then
    previous=${COMP_WORDS[COMP_CWORD - 2]}
  fi

  if [[ $previous == -* && ${values[$previous]+known} ]]; then
    words=${values[$previous]}
  elif [[ $current == -* ]]; then
    words=${options[$command]}
  elif [[ $command == none ]]; then
    words=${commands[*]}
  else
    words=FILE
  fi

  # With no words of ours, bash offers file names.
  if [[ $words != FILE ]]; then
    compopt +o default 2>/dev/null
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
  fi
}

complete -o default -F _brine brine brine-mpi
