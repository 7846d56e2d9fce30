package record

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"ahem/internal/config"
)

// Registry holds a link to each folder of spools, since shells differ in their XDG_RUNTIME_DIR and TMPDIR.
func Registry(paths config.Paths) string { return filepath.Join(paths.State, "spools") }

// Register makes a folder for spools, tells the daemon of it, and carries a pause over into it.
func Register(paths config.Paths, dir string) error {
	if err := errors.Join(config.MakePrivate(paths.State), config.MakePrivate(Registry(paths))); err != nil {
		return err
	}
	if err := config.MakePrivate(dir); err != nil {
		return err
	}
	if Paused(paths) {
		if err := os.WriteFile(PauseMarker(dir), nil, 0o600); err != nil {
			return err
		}
	}
	sum := sha256.Sum256([]byte(dir))
	// Without the link, as on a full disk, the daemon still hears of the folder from the shell's next request.
	_ = os.Symlink(dir, filepath.Join(Registry(paths), fmt.Sprintf("%x", sum[:6])))
	return nil
}

// Folders lists this user's folders of spools.
func Folders(paths config.Paths) []string {
	dirs := []string{paths.Runtime()}
	links, _ := os.ReadDir(Registry(paths))
	for _, link := range links {
		path := filepath.Join(Registry(paths), link.Name())
		if dir, err := os.Readlink(path); err == nil && !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return slices.DeleteFunc(dirs, func(dir string) bool { return config.CheckPrivate(dir) != nil })
}

// Spools lists the spools in a folder.
func Spools(dir string) (spools []Spool) {
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		if spool := Spool(filepath.Join(dir, file.Name())); spool.Shell() != "" && file.Type().IsRegular() {
			spools = append(spools, spool)
		}
	}
	return spools
}

// Find returns the spool of the shell with this nonce. There is none for a forged mark, or one from another machine.
func Find(folders []string, nonce string) (Spool, bool) {
	for _, dir := range folders {
		for _, shell := range Shells {
			spool := Spool(filepath.Join(dir, SessionOf(nonce)+"."+shell))
			if _, err := os.Lstat(string(spool)); err == nil {
				return spool, true
			}
		}
	}
	return "", false
}

// PauseMarker is the file whose presence stops the hooks. Each folder of spools has its own, so that no hook
// touches a home that may be on a slow network.
func PauseMarker(dir string) string { return filepath.Join(dir, "paused") }

// Paused reports whether recording is paused.
func Paused(paths config.Paths) bool {
	_, err := os.Lstat(PauseMarker(paths.State))
	return err == nil
}

// Pause stops recording in every shell, until Resume.
func Pause(paths config.Paths) error {
	if err := config.MakePrivate(paths.State); err != nil {
		return err
	}
	var failures error
	for _, dir := range append(Folders(paths), paths.State) {
		failures = errors.Join(failures, os.WriteFile(PauseMarker(dir), nil, 0o600))
	}
	return failures
}

// Resume ends a pause.
func Resume(paths config.Paths) error {
	var failures error
	if Paused(paths) {
		failures = config.WritePrivate(resumeMarker(paths), []byte(time.Now().Format(time.RFC3339Nano)))
	}
	for _, dir := range append(Folders(paths), paths.State) {
		if err := os.Remove(PauseMarker(dir)); !errors.Is(err, fs.ErrNotExist) {
			failures = errors.Join(failures, err)
		}
	}
	return failures
}

// ResumedAt is when the last pause ended. A command that was running then began during the pause.
func ResumedAt(paths config.Paths) time.Time {
	text, _ := os.ReadFile(resumeMarker(paths))
	at, _ := time.Parse(time.RFC3339Nano, string(text))
	return at
}

func resumeMarker(paths config.Paths) string { return filepath.Join(paths.State, "resumed") }
