#!/bin/sh
# Installs ahem into ~/.local/bin and runs `ahem setup`.
set -eu

usage() {
    cat <<'TEXT'
usage: install.sh [--from SOURCE] [--sha256 SUM] [--prefix DIR] [--no-setup] [options of ahem setup]

  --from SOURCE  a git URL, or the path or URL of a release archive, which needs no Go (default: this checkout)
  --sha256 SUM   the archive's checksum (default: from the checksums.txt beside it)
  --prefix DIR   install into DIR/bin (default: ~/.local)
  --no-setup     only install the binary
  --yes          ask nothing
TEXT
}

fail() {
    printf 'install.sh: %s\n' "$1" >&2
    exit "${2:-1}"
}

fetch() {
    case $1 in
        http://* | https://* | file://*) curl -fsSL -o "$2" -- "$1" ;;
        *) cp -- "$1" "$2" ;;
    esac
}

build() {
    wanted=$(sed -n 's/^go \([0-9]*\.[0-9]*\).*/\1/p' "$1/go.mod" 2>/dev/null) || true
    [ -n "$wanted" ] || fail "$1 is not a checkout of ahem; give one with --from"
    # Since 1.21, Go fetches the version that a module asks for, where it may.
    (cd "$1" && go list -m >/dev/null 2>&1) ||
        fail "building needs Go $wanted or later, so nothing was changed; get it from https://go.dev/dl/, or give a release archive with --from"
    echo "Building ahem."
    (cd "$1" && CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o "$work/ahem" .) || fail "the build failed, so nothing was changed"
}

unpack() {
    fetch "$1" "$work/archive.tar.gz" || fail "$1 cannot be read"
    if [ -z "$sum" ]; then
        fetch "$(dirname -- "$1")/checksums.txt" "$work/checksums.txt" 2>/dev/null ||
            fail "there is no checksums.txt beside $1; put it there, or give the sum with --sha256"
        sum=$(tr -d '\r' <"$work/checksums.txt" | NAME=$(basename -- "$1") awk 'substr($0, 67) == ENVIRON["NAME"] { print $1 }')
    fi
    if command -v sha256sum >/dev/null; then hasher=sha256sum; else hasher='shasum -a 256'; fi
    [ "$($hasher <"$work/archive.tar.gz" | cut -d ' ' -f 1)" = "$(printf %s "$sum" | tr A-F a-f)" ] ||
        fail "the checksum of $1 does not match, so nothing was changed; download it again"
    tar -xzf "$work/archive.tar.gz" -C "$work" ahem
    "$work/ahem" --version >/dev/null 2>&1 || fail "$1 does not run here; take the archive for $(uname -s) $(uname -m)"
}

from='' sum='' prefix=$HOME/.local setup=yes left=$#
# What is not ours goes round to the end of the arguments, for ahem setup.
while [ "$left" -gt 0 ]; do
    option=$1 value=''
    shift
    left=$((left - 1))
    case $option in
        --from=* | --sha256=* | --prefix=*) value=${option#*=} option=${option%%=*} ;;
        --from | --sha256 | --prefix)
            [ "$left" -gt 0 ] || fail "$option needs a value; see install.sh --help" 2
            value=$1 left=$((left - 1))
            shift
            ;;
    esac
    case $option in
        --from) from=$value ;;
        --sha256) sum=$value ;;
        --prefix) prefix=$value ;;
        --no-setup) setup='' ;;
        -h | --help) usage && exit ;;
        *) set -- "$@" "$option" ;;
    esac
done

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM HUP
case $from in
    '') build "$(dirname -- "$0")" ;;
    *.tar.gz | *.tgz) unpack "$from" ;;
    *)
        git clone --quiet -- "$from" "$work/source" || fail "$from cannot be cloned; give a git URL or a release archive"
        build "$work/source"
        ;;
esac

# A rename leaves the shells that are running the old binary undisturbed.
if ! cmp -s "$work/ahem" "$prefix/bin/ahem"; then
    mkdir -p "$prefix/bin"
    install -m 755 "$work/ahem" "$prefix/bin/.ahem.new"
    mv -f "$prefix/bin/.ahem.new" "$prefix/bin/ahem"
fi
echo "Installed $prefix/bin/ahem."
case :$PATH: in
    *:"$prefix/bin":*) ;;
    *) echo "$prefix/bin is not on your PATH. The ? key works without that; to type \`ahem\`, add it." ;;
esac
[ -z "$setup" ] || "$prefix/bin/ahem" setup "$@"
