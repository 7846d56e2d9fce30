package tmux

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"ahem/internal/config"
)

//go:embed shell.bash send.py send.cjs
var scripts embed.FS

// Panes is ahem's own tmux server, whose named panes each hold a shell.
type Panes struct{ Server }

// Own returns this user's Panes. The server starts with the first of them.
func Own(paths config.Paths) Panes {
	return Panes{Server{Socket: filepath.Join(filepath.Dir(paths.Socket()), "tmux.sock")}}
}

// Pane is one of the Panes.
type Pane struct {
	// Name is SESSION for a session's first pane, and SESSION.PANE for another.
	Name    string `json:"name"`
	Dir     string `json:"cwd"`
	Program string `json:"program"`
	Running bool   `json:"running"`

	server Server
	id     string
	// files is the folder of its log, its scripts and its cursor.
	files string
}

// canonical also keeps a name from meaning anything to tmux.
func canonical(name string) (string, error) {
	if !regexp.MustCompile(`^[\pL\pN_][\pL\pN_-]{0,63}(\.[\pL\pN_-]{1,64})?$`).MatchString(name) {
		return "", fmt.Errorf("%q is not a name; use letters, digits, _ and -, and one dot before a pane's name", name)
	}
	return strings.TrimSuffix(name, ".0"), nil
}

func sessionOf(name string) string {
	session, _, _ := strings.Cut(name, ".")
	return session
}

func (p Panes) list(ctx context.Context) ([]*Pane, error) {
	if _, err := exec.LookPath(cmp.Or(p.Program, "tmux")); err != nil {
		return nil, errors.New("tmux is not installed; get it with your package manager")
	}
	panes := []*Pane{}
	if config.CheckPrivate(filepath.Dir(p.Socket)) != nil {
		return panes, nil
	}
	// With no server there are no panes.
	out, _ := p.Run(ctx, []string{"list-panes", "-a", "-F", "#{pane_id}\t#{@ahem_name}\t#{@ahem_files}\t#{pane_current_command}\t#{pane_current_path}"})
	for _, line := range strings.Split(out, "\n") {
		if f := strings.SplitN(line, "\t", 5); len(f) == 5 && f[1] != "" {
			panes = append(panes, &Pane{server: p.Server, id: f[0], Name: f[1], files: f[2], Program: f[3], Dir: f[4]})
		}
	}
	return panes, ctx.Err()
}

// List describes every pane.
func (p Panes) List(ctx context.Context) ([]*Pane, error) {
	panes, err := p.list(ctx)
	for _, pane := range panes {
		if log, err := pane.openLog(io.Discard); err == nil {
			log.skip()
			pane.Running = log.Job
			log.close()
		}
	}
	return panes, err
}

// Find returns a pane that is there already.
func (p Panes) Find(ctx context.Context, name string) (*Pane, error) {
	name, err := canonical(name)
	if err != nil {
		return nil, err
	}
	panes, err := p.list(ctx)
	if i := slices.IndexFunc(panes, func(pane *Pane) bool { return pane.Name == name }); i >= 0 {
		return panes[i], nil
	}
	return nil, cmp.Or(err, fmt.Errorf("%w called %s; `ahem tmux list` shows what there is", ErrNoPane, name))
}

// ErrNoPane is wrapped by Find.
var ErrNoPane = errors.New("there is no pane")

// Open is Find, but makes a missing pane, in this process's folder. A new session gets this process's environment.
func (p Panes) Open(ctx context.Context, name string) (*Pane, error) {
	if pane, err := p.Find(ctx, name); !errors.Is(err, ErrNoPane) {
		return pane, err
	} else if err := config.MakePrivate(filepath.Dir(p.Socket)); err != nil {
		return nil, err
	}
	unlock, err := lock(p.Socket+".making", 0)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if pane, err := p.Find(ctx, name); !errors.Is(err, ErrNoPane) {
		return pane, err
	}
	name, _ = canonical(name)
	files, err := os.MkdirTemp("/tmp", "ahem-tmux-")
	if err != nil {
		return nil, err
	}
	if err = errors.Join(os.CopyFS(files, scripts), os.WriteFile(files+"/log", nil, 0o600)); err == nil {
		err = p.create(ctx, name, files)
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(files))
	}
	return p.Find(ctx, name)
}

// create pipes the pane in the same go, before tmux can read any of its output.
func (p Panes) create(ctx context.Context, name, files string) error {
	shell, target := []string{"bash", "--noprofile", "--rcfile", files + "/shell.bash", "-i"}, "="+sessionOf(name)+":"
	commands := [][]string{
		{"-f", os.DevNull, "set-option", "-g", "update-environment", p.variables(ctx)},
		append([]string{"new-session", "-d", "-x", "200", "-y", "50", "-s", sessionOf(name)}, shell...),
	}
	if _, err := p.Run(ctx, []string{"has-session", "-t", target}); err == nil {
		commands = [][]string{append([]string{"split-window", "-t", target}, shell...), {"select-layout", "-t", target, "tiled"}}
	}
	pipe := fmt.Sprintf(`cd %s && cat >>log; printf '%sX\007' >>log; rm -rf %[1]s`, Quote(files), strings.Replace(markOf(files), "\x1b", `\033`, 1))
	_, err := p.Run(ctx, append(commands,
		[]string{"pipe-pane", "-t", target, Literal(pipe)},
		[]string{"set-option", "-p", "-t", target, "@ahem_files", files},
		[]string{"set-option", "-p", "-t", target, "@ahem_name", name})...)
	return err
}

// variables names what a new session is to copy from this process, or to drop if only the server's starter had it.
func (p Panes) variables(ctx context.Context) string {
	inherited, _ := p.Run(ctx, []string{"show-environment", "-g"})
	var names []string
	for _, variable := range append(os.Environ(), strings.Split(inherited, "\n")...) {
		if name, _, set := strings.Cut(variable, "="); set && !strings.ContainsAny(name, " ,*?[") {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), " ")
}

// Kill ends a session with all its panes, or with SESSION.PANE one pane.
func (p Panes) Kill(ctx context.Context, name string) error {
	if _, err := canonical(name); err == nil && name == sessionOf(name) {
		if _, err := p.Run(ctx, []string{"kill-session", "-t", "=" + name + ":"}); err == nil {
			return nil
		}
	}
	pane, err := p.Find(ctx, name)
	if err != nil {
		return err
	}
	return pane.Kill(ctx)
}

// Kill ends the pane, which hangs up on all that runs in it.
func (p *Pane) Kill(ctx context.Context) error {
	_, err := p.server.Run(ctx, []string{"kill-pane", "-t", p.id})
	return err
}

func lock(path string, flags int) (unlock func(), err error) {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	unlock = func() { _ = file.Close() }
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|flags); err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}
