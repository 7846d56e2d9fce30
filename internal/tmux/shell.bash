# The rc file of the shell in one of ahem's panes. Its marks tell a reader of the pane's log where output belongs.
# shellcheck shell=bash
__ahem_dir=${BASH_SOURCE[0]%/*}
__ahem_mark=$'\e]7778;'${__ahem_dir##*-}';'
__ahem_job=$__ahem_dir/job

# Shows the command to whoever has attached, and leaves $? as the last one left it.
__ahem_start() {
	local status=$? line
	IFS= builtin read -r -n 200 line <"$__ahem_job"
	builtin printf '\e[A\r\e[K$ %s\n%sS\a' "${line//[[:cntrl:]]/ }" "$__ahem_mark" >/dev/tty
	return "$status"
}

__ahem_end() {
	local status=$?
	builtin printf '%sE%s\a' "$__ahem_mark" "$status" >/dev/tty
	return "$status"
}

trap __ahem_end EXIT
PROMPT_COMMAND=__ahem_end
PS0="${__ahem_mark}B"$'\a'
PS1="\\W \$ \\[${__ahem_mark}P"$'\a\\]'
unset HISTFILE AHEM_SESSION
export PAGER=cat GIT_PAGER=cat
