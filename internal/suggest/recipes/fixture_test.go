package recipes

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"ahem/internal/check"
)

// awkward goes before each name that a fixture or a test marks with @.
const awkward = "-it's $a "

var marks = regexp.MustCompile(`(^|[\s=>])@|(/)@`)

func unmark(script string) string {
	return marks.ReplaceAllStringFunc(script, func(mark string) string {
		if mark == "/@" {
			return `/"$P"`
		}
		return strings.TrimSuffix(mark, "@") + `./"$P"`
	})
}

// workshop is a throwaway home with a working folder in it.
type workshop struct{ home, prefix string }

func newWorkshop(t testing.TB, prefix string) workshop {
	w := workshop{t.TempDir(), prefix}
	const identity = "[user]\nname = Test\nemail = test@example.invalid\n[gc]\nauto = 0\n"
	if err := os.WriteFile(filepath.Join(w.home, ".gitconfig"), []byte(identity), 0o600); err != nil {
		t.Fatal(err)
	}
	// fish would otherwise set about reading every manual, in the background.
	for _, folder := range []string{"work", ".local/share/fish/generated_completions"} {
		if err := os.MkdirAll(filepath.Join(w.home, folder), 0o750); err != nil {
			t.Fatal(err)
		}
	}
	return w
}

func (w workshop) machine(shell string) check.Machine {
	return check.Machine{Shell: shell, Dir: filepath.Join(w.home, "work"), Home: w.home, Path: os.Getenv("PATH")}
}

func (w workshop) run(shell, script string) (string, error) {
	flags := map[string][]string{"bash": {"--norc", "-c"}, "zsh": {"-f", "-c"}, "fish": {"--no-config", "-c"}}
	command := exec.Command(shell, append(flags[shell], script)...)
	command.Dir = w.machine(shell).Dir
	command.Env = []string{
		"HOME=" + w.home, "TMPDIR=" + w.home, "PATH=" + os.Getenv("PATH"), "SHELL=/bin/sh", "LANG=C.UTF-8", "TZ=UTC",
		"GIT_EDITOR=true", "GIT_CONFIG_NOSYSTEM=1", "GOPROXY=off", "GOTOOLCHAIN=local", "GOTELEMETRY=off",
		"P=" + w.prefix, "OUT=" + filepath.Join(w.home, "out"),
	}
	output, err := command.CombinedOutput()
	return string(output), err
}

func (w workshop) must(t testing.TB, script string) {
	t.Helper()
	if output, err := w.run("bash", "set -e\n"+unmark(script)); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, output)
	}
}

// fixture returns a fixture's script, and the default values that its first line gives to slots.
func fixture(t testing.TB, name string) (script, defaults string) {
	text, err := fs.ReadFile(os.DirFS("testdata"), name+".sh")
	if err != nil {
		t.Fatal(err)
	}
	first, script, _ := strings.Cut(strings.TrimPrefix(string(text), "# shellcheck shell=bash\n"), "\n")
	if parent, extends := strings.CutPrefix(first, "# from "); extends {
		before, defaults := fixture(t, parent)
		return before + script, defaults
	}
	return script, strings.TrimPrefix(first, "# ")
}

// fixtures builds each fixture once, and copies it for each use.
type fixtures struct {
	owner testing.TB
	mutex sync.Mutex
	built map[[2]string]workshop
}

func (f *fixtures) copyOf(t testing.TB, name, prefix, prepare string) workshop {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	original, built := f.built[[2]string{name, prefix}]
	if !built {
		original = newWorkshop(f.owner, prefix)
		script, _ := fixture(t, name)
		original.must(t, "umask 022\n"+script)
		f.built[[2]string{name, prefix}] = original
	}
	w := newWorkshop(t, prefix)
	w.must(t, "cp -a "+check.Quote("bash", original.machine("").Dir)+"/. .\n"+prepare)
	return w
}

func builtin(t testing.TB) *Book {
	book, err := Load("")
	if err != nil {
		t.Fatal(err)
	}
	return book
}
