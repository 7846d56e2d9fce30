# Only the first shell to come finds the spool empty.
set -e AHEM_fish
if test -e __SPOOL__ -a ! -s __SPOOL__
    eval __QUOTED_LOADER__
else
    __BINARY__ init fish | source
end
