package sandbox

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

var secretPatterns = sync.OnceValues(func() (folders, names []string) {
	return strings.Fields("/.ssh/ /.gnupg/ /.aws/ /.kube/ /.docker/ /.config/gh/ /.config/gcloud/ /.password-store/"),
		strings.Fields(`*.env .env.* .envrc .netrc .pgpass .npmrc .pypirc .htpasswd .my.cnf *_history shadow *.pem *.key *_key
		*.p12 *.pfx *.jks *.kdbx *.tfvars *.tfstate id_rsa* id_dsa* id_ecdsa* id_ed25519* *secret* *credential* *passw* *token*.txt`)
})

// IsSecret reports whether a path is named like a key or credential file. It follows no links.
func IsSecret(path string) bool {
	folders, names := secretPatterns()
	path = strings.ToLower(path) + "/"
	base := filepath.Base(path)
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.Contains(path, folder) }) ||
		slices.ContainsFunc(names, func(pattern string) bool {
			matched, _ := filepath.Match(pattern, base) // the patterns are well formed
			return matched
		})
}
