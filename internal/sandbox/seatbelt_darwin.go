package sandbox

import (
	"fmt"
	"path/filepath"
	"strings"
)

const seatbeltBase = `(version 1)
(deny default)
(allow process-fork sysctl-read file-read-metadata)
(allow signal process-info* (target same-sandbox))
(allow file-read* (literal "/"))
(allow file-read* file-write-data (literal "/dev/null") (subpath "/dev/fd"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
(allow system-socket (socket-domain AF_UNIX))
`

// seatbeltArguments renders a policy for sandbox-exec. Paths go in as parameters, so none is read as profile text.
func seatbeltArguments(policy Policy) []string {
	var arguments []string
	var profile strings.Builder
	profile.WriteString(seatbeltBase)
	grant := func(rule string, paths []string) {
		for _, path := range paths {
			if resolved, err := filepath.EvalSymlinks(path); err == nil {
				name := fmt.Sprintf("P%d", len(arguments))
				arguments = append(arguments, "-D", name+"="+resolved)
				fmt.Fprintf(&profile, "(allow %s)\n", fmt.Sprintf(rule, fmt.Sprintf("(subpath (param %q))", name)))
			}
		}
	}
	grant("file-read* file-map-executable process-exec %s", policy.Read)
	grant("file-read-data (require-all (vnode-type DIRECTORY) %s)", policy.List)
	grant("file-write* %s", policy.Change)
	grant("file-read* file-map-executable process-exec file-write* network-bind network-inbound %s", policy.Write)
	return append(arguments, "-p", profile.String(), "--")
}
