package check

import (
	"path/filepath"
	"slices"
	"strings"
)

// HoldsSecrets reports whether a file, or what it links to, is of a kind that usually does. Such a file is never
// read for a model.
func HoldsSecrets(path string) bool {
	resolved, _ := filepath.EvalSymlinks(path) // a broken link leads nowhere
	return isSecret(strings.ToLower(path)) || isSecret(strings.ToLower(resolved))
}

func isSecret(path string) bool {
	folders := strings.Fields("/.ssh/ /.gnupg/ /.aws/ /.kube/ /.docker/ /.config/gh/ /.config/gcloud/ /.password-store/")
	names := strings.Fields(`*.env .env.* .envrc .netrc .pgpass .npmrc .pypirc .htpasswd .my.cnf *_history shadow *.pem *.key *_key
		*.p12 *.pfx *.jks *.kdbx *.tfvars *.tfstate id_rsa* id_dsa* id_ecdsa* id_ed25519* *secret* *credential* *passw* *token*.txt`)
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.Contains(path, folder) }) ||
		slices.ContainsFunc(names, func(pattern string) bool {
			matched, _ := filepath.Match(pattern, filepath.Base(path)) // the patterns are well formed
			return matched
		})
}
