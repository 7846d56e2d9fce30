package client

import (
	"context"
	"fmt"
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

func hasPictureName(name string) bool {
	return slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif", ".webp"}, strings.ToLower(filepath.Ext(name)))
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

var (
	// pointsAtPicture tells "this plot" from "docker images".
	pointsAtPicture = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(this|that|these|those|the|my) (\w+ )?(plot|picture|image|chart|graph|figure|photo|screenshot|diagram|histogram)s?\b`)
	})
	// needsEyes tells a question about what a picture shows from a request for a command that works on it.
	needsEyes = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^\W*(what|whats|why|which|who|where|is|are|does|did|how (many|much|does|is)|describe|explain|read|look|tell|summari[sz]e|critique|interpret|transcribe|anything)\b`)
	})
)

// picturesAskedAbout lists the pictures that a question names, or else those of the last command if it points at them.
func picturesAskedAbout(question, dir string, ofLastCommand []string) []string {
	if named := namedPictures(question, dir); len(named) > 0 || !pointsAtPicture().MatchString(question) {
		return named
	}
	return ofLastCommand
}

// preview draws small pictures with their names, on a terminal only. One that cannot be drawn gets a line saying why.
func (a *app) preview(ctx context.Context, paths []string) {
	style := a.style()
	if style.Width == 0 || len(paths) == 0 {
		return
	}
	if err := a.drawGrid(ctx, shortPaths(paths), min(previewRows, style.Height/2), true); err != nil && ctx.Err() == nil {
		fmt.Fprint(a.stdout, style.Dim(style.OneLine(err.Error())), "\r\n")
	}
}

// shortPaths leaves out the working folder.
func shortPaths(paths []string) (short []string) {
	dir, _ := os.Getwd()
	for _, path := range paths {
		short = append(short, strings.TrimPrefix(path, dir+"/"))
	}
	return short
}
