package sandbox

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

type stamp struct{ size, changed int64 }

// Watch returns a function that lists the files that have been made or changed since, where a job may write.
func (w Workspace) Watch() (made func() []string) {
	before := w.files()
	return func() (paths []string) {
		for path, now := range w.files() {
			if before[path] != now {
				paths = append(paths, path)
			}
		}
		slices.Sort(paths)
		return paths
	}
}

func (w Workspace) files() map[string]stamp {
	files, roots := map[string]stamp{}, []string{w.Output}
	if w.Writable {
		roots = append(roots, w.Dir)
	}
	for _, root := range roots {
		_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case len(files) > maxSurveyed:
				return fs.SkipAll
			case err != nil:
			case entry.IsDir() && path != root && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "__pycache__"):
				return fs.SkipDir
			case entry.Type().IsRegular():
				if info, err := entry.Info(); err == nil {
					files[path] = stamp{info.Size(), info.ModTime().UnixNano()}
				}
			}
			return nil
		})
	}
	return files
}
