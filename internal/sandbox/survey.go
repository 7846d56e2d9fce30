package sandbox

import (
	"os"
	"path/filepath"
)

// A survey looks at this many names, and grants paths of this total length. What lies beyond either stays closed.
const (
	maxSurveyed = 100_000
	maxGranted  = 400 << 10
)

// survey returns the fewest paths that cover a folder less what is private, nearest first, since Landlock cannot
// hide a file inside a granted folder.
func survey(root string, private func(string) bool) (open []string) {
	// mixed holds the folders that cannot be granted whole.
	mixed := map[string]bool{}
	mix := func(dir string) {
		for ; Within(dir, root) && !mixed[dir]; dir = filepath.Dir(dir) {
			mixed[dir] = true
		}
	}
	found := []string{root}
	for queue := []string{root}; len(queue) > 0; queue = queue[1:] {
		if len(found) > maxSurveyed {
			mix(queue[0])
			continue
		}
		entries, err := os.ReadDir(queue[0])
		if err != nil {
			mix(queue[0])
		}
		for _, entry := range entries {
			switch path := filepath.Join(queue[0], entry.Name()); {
			case entry.Type()&os.ModeSymlink != 0: // a grant on a link would open what it points to
			case private(path):
				mix(queue[0])
			case entry.IsDir():
				found, queue = append(found, path), append(queue, path)
			default:
				found = append(found, path)
			}
		}
	}
	room := maxGranted
	for _, path := range found {
		if !mixed[path] && (path == root || mixed[filepath.Dir(path)]) && len(path) < room {
			open, room = append(open, path), room-len(path)
		}
	}
	return open
}
