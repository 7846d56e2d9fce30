package check

import (
	"path/filepath"

	"ahem/internal/sandbox"
)

// HoldsSecrets reports whether a file, or what it links to, is of a kind that usually does. Such a file is never
// read for a model.
func HoldsSecrets(path string) bool {
	resolved, _ := filepath.EvalSymlinks(path) // a broken link leads nowhere
	return sandbox.IsSecret(path) || sandbox.IsSecret(resolved)
}
