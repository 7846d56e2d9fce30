package shellinit

import (
	"embed"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/mattn/go-isatty"

	"ahem/hooks"
	"ahem/internal/config"
	"ahem/internal/record"
	"ahem/internal/wire"
)

//go:embed loaders
var loaders embed.FS

// maxLaunch stays below Linux's limit on one variable, past which exec would fail and end the shell.
const maxLaunch = 120 << 10

// Options says how a shell came to call `ahem init`.
type Options struct {
	// Binary is the path by which the hooks are to call ahem.
	Binary string
	// Running says that the shell is past starting, and so cannot step into the relay.
	Running bool
	// HandOver says that the rc line takes the hooks from the variable AHEM_ and the shell's name, if that is set.
	// The shell inside the relay then has no need to start ahem again.
	HandOver bool
}

// Init renders a shell's hooks, after making its spool and starting the daemon and its source; or else it renders
// the step into the relay. Whatever fails, the shell starts in silence, and `ahem doctor` says why.
func (s Shell) Init(settings config.Config, options Options) string {
	if record.Register(settings.Paths, settings.Paths.Runtime()) != nil {
		return ""
	}
	hooks.TellKittyOfNesting()
	source := s.chooseSource(settings.Capture)
	if relayed, tried := hooks.Relayed(); source == config.CaptureRelay && !relayed {
		if launch, known := s.parent(); known && !runsCommand(launch.Args) && !tried && !options.Running && isatty.IsTerminal(0) && isatty.IsTerminal(2) {
			if script, fits := s.viaRelay(settings, options, launch); fits {
				return script
			}
		}
		source = config.CaptureOff
	}
	script, _ := s.load(settings, options.Binary, source)
	return script
}

func (s Shell) viaRelay(settings config.Config, options Options, launch hooks.Launch) (script string, fits bool) {
	binary := s.quote(options.Binary)
	if options.HandOver {
		loader, spool := s.load(settings, options.Binary, config.CaptureRelay)
		launch = launch.With("AHEM_"+s.Name, s.render("handed", "__SPOOL__", s.quote(string(spool)), "__QUOTED_LOADER__", s.quote(loader), "__BINARY__", binary))
	}
	encoded := launch.Encode()
	return s.render("relay", "__LAUNCH__", encoded, "__BINARY__", binary), len(encoded) < maxLaunch
}

func (s Shell) load(settings config.Config, binary string, source config.Capture) (string, record.Spool) {
	spool, nonce := record.NewSpool(settings.Paths.Runtime(), s.Name)
	full := spool.Create() != nil
	wire.NewClient(settings.Paths).Launch()
	if pane, _ := hooks.ThisPane(); source == config.CaptureTmux && pane.Attach(spool) != nil ||
		source == config.CaptureKitty && hooks.AttachKitty(s.Name) != nil {
		source = config.CaptureOff
	}
	flag := map[bool]string{true: "1"}
	var script strings.Builder
	for _, variable := range [][2]string{
		{"bin", binary}, {"spool", string(spool)}, {"scratch", spool.Scratch()},
		{"nonce", nonce}, {"source", string(source)}, {"marks", flag[source != config.CaptureOff]}, {"full", flag[full]},
		{"ask_key", s.key(settings.Keys.Ask.Sequence())}, {"line_key", s.key(settings.Keys.Line.Sequence())},
	} {
		fmt.Fprintf(&script, s.set, "__ahem_"+variable[0], s.quote(variable[1]))
	}
	if source == config.CaptureKitty {
		script.WriteString(hooks.WithKittyMarks(hooks.Script(s.Name)))
	} else {
		script.WriteString(hooks.Script(s.Name))
	}
	return s.render("load", "__HOOKS__", script.String(), "__QUOTED_HOOKS__", s.quote(script.String()), "__SPOOL__", s.quote(string(spool))), spool
}

func (s Shell) render(loader string, replacements ...string) string {
	template, _ := loaders.ReadFile("loaders/" + loader + "." + s.Name)
	return strings.NewReplacer(replacements...).Replace(hooks.Bare(string(template)))
}

// chooseSource takes the innermost source that applies. One that the user names and that does not apply gives none.
func (s Shell) chooseSource(wanted config.Capture) config.Capture {
	_, onPane := hooks.ThisPane()
	switch {
	case onPane && (wanted == config.CaptureAuto || wanted == config.CaptureTmux):
		return config.CaptureTmux
	case (wanted == config.CaptureAuto || wanted == config.CaptureKitty) && hooks.KittyOffers(s.Name):
		return config.CaptureKitty
	case wanted == config.CaptureRelay, wanted == config.CaptureAuto && os.Getenv("TERM") != "dumb":
		return config.CaptureRelay
	}
	return config.CaptureOff
}

// parent is the shell that ran `ahem init`, or a subshell of it, which was started alike.
func (s Shell) parent() (hooks.Launch, bool) {
	launch, err := hooks.LaunchOf(os.Getppid())
	if err != nil || len(launch.Args) == 0 {
		return launch, false
	}
	shell, err := Lookup(launch.Path)
	_, missing := os.Stat(launch.Path)
	return launch, err == nil && shell.Name == s.Name && missing == nil
}

// runsCommand reports whether the shell was given -c, and so will show no prompt.
func runsCommand(args []string) bool {
	return slices.ContainsFunc(args[1:], func(arg string) bool {
		flags, short := strings.CutPrefix(arg, "-")
		return strings.HasPrefix(arg, "--command") || short && !strings.ContainsAny(flags, "- ") && strings.Contains(flags, "c")
	})
}
