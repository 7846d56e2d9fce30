if [[ -o interactive && -z ${ZSH_EXECUTION_STRING-} && $ZSH_VERSION != ([0-4].*|5.[0-7]|5.[0-7].*) ]]; then
    # Functions that are defined under emulation keep zsh's default options, whatever the user sets.
    (( ${+__ahem_n} )) || \builtin emulate zsh -o no_aliases -c __QUOTED_HOOKS__
    __ahem_load __SPOOL__
fi
