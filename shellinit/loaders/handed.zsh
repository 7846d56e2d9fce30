# Only the first shell to come finds the spool empty.
\builtin unset AHEM_zsh
if [[ -e __SPOOL__ && ! -s __SPOOL__ ]]; then \builtin eval __QUOTED_LOADER__; else \builtin eval "$(__BINARY__ init zsh)"; fi
