package sandbox

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

type pattern struct{ glob, longestPart string }

var secretPatterns = sync.OnceValues(func() (folders []string, names []pattern) {
	for glob := range strings.FieldsSeq(`*.env .env.* .envrc .netrc .pgpass .npmrc .pypirc .htpasswd .my.cnf *_history shadow *.pem *.key *_key
		*.p12 *.pfx *.jks *.kdbx *.tfvars *.tfstate id_rsa* id_dsa* id_ecdsa* id_ed25519* *secret* *credential* *passw* *token*.txt`) {
		names = append(names, pattern{glob, slices.MaxFunc(strings.Split(glob, "*"), func(a, b string) int { return len(a) - len(b) })})
	}
	return strings.Fields("/.ssh/ /.gnupg/ /.aws/ /.kube/ /.docker/ /.config/gh/ /.config/gcloud/ /.password-store/"), names
})

// IsSecret reports whether a path is named like a key or credential file. It follows no links.
func IsSecret(path string) bool {
	folders, names := secretPatterns()
	path = strings.ToLower(path) + "/"
	base := filepath.Base(path)
	return strings.Contains(path, "/.") && slices.ContainsFunc(folders, func(folder string) bool { return strings.Contains(path, folder) }) ||
		slices.ContainsFunc(names, func(name pattern) bool {
			// This runs on every name in the working folder, and matching is far slower than searching.
			if !strings.Contains(base, name.longestPart) {
				return false
			}
			matched, _ := filepath.Match(name.glob, base) // the patterns are well formed
			return matched
		})
}
