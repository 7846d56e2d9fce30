package client

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"ahem/internal/config"
	"ahem/internal/record"
)

const (
	maxPreviews = 6
	// maxFolderEntries bounds the time that a huge folder adds to `?`.
	maxFolderEntries = 20_000
	// clockSlack covers shells and file systems that count whole seconds.
	clockSlack = time.Second
)

var pictureEndings = []string{".png", ".jpg", ".jpeg", ".gif", ".webp"}

func hasPictureName(name string) bool {
	return slices.Contains(pictureEndings, strings.ToLower(filepath.Ext(name)))
}

// picturesOf lists the pictures that a command wrote in its folder, and then those that it named.
func picturesOf(command record.Command) []string {
	paths := writtenPictures(command)
	for _, path := range namedPictures(command.Text, command.Dir) {
		if !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths[:min(len(paths), maxPreviews)]
}

func writtenPictures(command record.Command) (paths []string) {
	dir, err := os.Open(command.Dir)
	if err != nil {
		return nil
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(maxFolderEntries)
	names = slices.DeleteFunc(names, func(name string) bool { return !hasPictureName(name) })
	slices.Sort(names)
	from := command.StartedAt.Add(-clockSlack)
	until := command.StartedAt.Add(time.Duration(command.DurationMS)*time.Millisecond + clockSlack)
	for _, name := range names {
		path := filepath.Join(command.Dir, name)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.ModTime().After(from) && info.ModTime().Before(until) {
			paths = append(paths, path)
		}
	}
	return paths
}

// pictureWords matches a quoted or a bare name with a picture's ending, in a command or in prose.
var pictureWords = sync.OnceValue(func() *regexp.Regexp {
	const ending = `\.(?i:png|jpe?g|gif|webp)`
	return regexp.MustCompile("[\"'`]([^\"'`\n]+" + ending + ")[\"'`]|((?:\\\\.|[^\\s\"'`=<>|;&(),*])+" + ending + `)\b`)
})

// namedPictures lists the picture files that a text names and that exist.
func namedPictures(text, dir string) (paths []string) {
	if lower := strings.ToLower(text); !slices.ContainsFunc(pictureEndings, func(ending string) bool { return strings.Contains(lower, ending) }) {
		return nil
	}
	for _, match := range pictureWords().FindAllStringSubmatch(text, 100) {
		name := match[1] + strings.ReplaceAll(match[2], `\`, "")
		if rest, atHome := strings.CutPrefix(name, "~/"); atHome {
			name = filepath.Join(config.Home(), rest)
		} else if !filepath.IsAbs(name) {
			name = filepath.Join(dir, name)
		}
		if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() && !slices.Contains(paths, name) {
			paths = append(paths, name)
		}
	}
	return paths[:min(len(paths), maxPreviews)]
}
