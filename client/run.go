package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"

	"ahem/client/render"
	"ahem/internal/check"
	"ahem/internal/record"
	"ahem/internal/redact"
	"ahem/internal/suggest"
	"ahem/internal/termtext"
)

func (a *app) runVerb() *cobra.Command {
	verb := &cobra.Command{
		Use: "run [flags] -- COMMAND...", GroupID: groupAnswers, Args: cobra.MinimumNArgs(1),
		Short: "Run a command unchanged, and add a diagnosis if it fails",
		Long: `Run a command with its output, signals and status unchanged, and add a diagnosis on stderr if it fails.
With --json, stdout holds only the diagnosis, and all of the command's output goes to stderr.`,
		Example: "  ahem run -- ./backup.sh /srv\n  ahem run --min-confidence 0.5 -- sh -c 'make 2>&1'",
	}
	options := a.answeringFlags(verb)
	verb.Annotations[ownSignals] = ""
	verb.Flags().SetInterspersed(false)
	threshold := verb.Flags().Float64("min-confidence", 0, "leave out a diagnosis whose confidence is below this `number`, from 0 to 1")
	verb.RunE = func(verb *cobra.Command, argv []string) error {
		if *threshold < 0 || *threshold > 1 {
			return usagef("--min-confidence takes a number from 0 to 1")
		}
		ended := a.passThrough(argv)
		answer := answerJSON{Answer: suggest.Answer{Candidates: []suggest.Candidate{}}}
		if ended.Failed() && !ended.signalled {
			ctx, stop := signal.NotifyContext(verb.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			if found, err := a.diagnose(ctx, options, ended.Command); err != nil {
				answer.Error = err.Error()
			} else if found.Confidence >= *threshold {
				answer.Answer = found
			}
		}
		a.printDiagnosis(answer, ended.Exit)
		if ended.signal == syscall.SIGINT || ended.signal == syscall.SIGTERM || ended.signal == syscall.SIGHUP || ended.signal == syscall.SIGKILL {
			// A shell stops its loop only for a child that died of the signal.
			signal.Reset()
			_ = syscall.Kill(os.Getpid(), ended.signal)
			time.Sleep(time.Second)
		}
		return exitError{status: ended.Exit}
	}
	return verb
}

// ending is how a command went.
type ending struct {
	record.Command
	// signal is the one that killed it, and signalled says that one was sent to us.
	signal    syscall.Signal
	signalled bool
}

// tee is one of a command's streams. Both go into the same capture.
type tee struct {
	to      io.Writer
	mutex   *sync.Mutex
	capture *termtext.Capture
}

func (t tee) Write(data []byte) (int, error) {
	t.mutex.Lock()
	_, _ = t.capture.Write(data)
	t.mutex.Unlock()
	return t.to.Write(data)
}

func (a *app) passThrough(argv []string) (ended ending) {
	errs := tee{a.stderr, new(sync.Mutex), new(termtext.Capture)}
	command := exec.Command(argv[0], argv[1:]...)
	// One pipe for both keeps their order, where they end up in one place anyway.
	command.Stdin, command.Stdout, command.Stderr = a.stdin, errs, errs
	if !a.json && !sameStream(a.stdout, a.stderr) {
		command.Stdout = tee{a.stdout, errs.mutex, errs.capture}
	}
	// A background process that keeps the pipes open is not waited for.
	command.WaitDelay = time.Second
	signals := make(chan os.Signal, 8)
	signal.Notify(signals, syscall.SIGPIPE, syscall.SIGTERM, syscall.SIGQUIT, syscall.SIGUSR1, syscall.SIGUSR2)
	for _, inherited := range []os.Signal{syscall.SIGHUP, syscall.SIGINT} {
		if !signal.Ignored(inherited) {
			signal.Notify(signals, inherited)
		}
	}
	if errors.Is(command.Err, exec.ErrDot) {
		command.Err = nil
	}
	if err := command.Start(); err != nil {
		ended.Exit = startFailure(errs, argv[0], err)
	} else {
		ended = await(command, signals)
	}
	ended.Text, ended.Output, ended.Captured = commandLine(argv), errs.capture.Plain(), true
	return ended
}

func sameStream(first, second *os.File) bool {
	a, errA := first.Stat()
	b, errB := second.Stat()
	return errA == nil && errB == nil && os.SameFile(a, b)
}

// startFailure speaks as a shell would, and returns a shell's status.
func startFailure(to io.Writer, program string, err error) int {
	status, cause := 126, "Permission denied"
	switch {
	case errors.Is(err, exec.ErrNotFound):
		status, cause = 127, "command not found"
	case errors.Is(err, fs.ErrNotExist):
		status, cause = 127, "No such file or directory"
	case !errors.Is(err, fs.ErrPermission):
		cause = errors.Unwrap(err).Error()
	}
	fmt.Fprintf(to, "ahem: %s: %s\n", termtext.Printable(program), cause)
	return status
}

func await(command *exec.Cmd, signals <-chan os.Signal) (ended ending) {
	done := make(chan struct{})
	go func() {
		_ = command.Wait()
		close(done)
	}()
	for {
		select {
		case received := <-signals:
			ended.signalled = ended.signalled || received != syscall.SIGUSR1 && received != syscall.SIGUSR2
			// A terminal has sent its own signals to the command already.
			if received != syscall.SIGPIPE && (!inForeground() || received != syscall.SIGINT && received != syscall.SIGQUIT) {
				_ = command.Process.Signal(received)
			}
		case <-done:
			status, _ := command.ProcessState.Sys().(syscall.WaitStatus)
			if ended.Exit = status.ExitStatus(); status.Signaled() {
				ended.signal, ended.Exit = status.Signal(), 128+int(status.Signal())
			}
			return ended
		}
	}
}

func inForeground() bool {
	return slices.ContainsFunc([]int{0, 1, 2}, func(fd int) bool {
		group, err := unix.IoctlGetInt(fd, unix.TIOCGPGRP)
		return err == nil && group == syscall.Getpgrp()
	})
}

// commandLine gives the script of `sh -c` as it is, so that it can be mended.
func commandLine(argv []string) string {
	if len(argv) == 3 && argv[1] == "-c" && slices.Contains([]string{"sh", "bash"}, filepath.Base(argv[0])) {
		return argv[2]
	}
	words := make([]string, len(argv))
	for i, word := range argv {
		words[i] = check.Quote("bash", word)
	}
	return strings.Join(words, " ")
}

// diagnose leaves secrets masked, since it is written for logs and mail.
func (a *app) diagnose(ctx context.Context, options *answering, failure record.Command) (suggest.Answer, error) {
	answerer, err := options.answerer()
	if err != nil {
		return suggest.Answer{}, err
	}
	request, masker := suggest.Request{Machine: thisMachine(), Failure: &failure, Candidates: options.candidates}, redact.New(0)
	request.Machine.Shell = "bash"
	failure.Text, failure.Output, failure.Dir, failure.Shell = masker.Mask(failure.Text), masker.Mask(failure.Output), request.Machine.Dir, "bash"
	if options.dryRun {
		answerer.link.embed = false
		return restored(suggest.Answer{}, masker.Restore), a.dryRun(ctx, &answerer.Engine, (*suggest.Engine).Fix, request)
	}
	answer, err := answerer.run(ctx, (*suggest.Engine).Fix, request)
	return restored(answer, strings.Clone), err
}

func (a *app) printDiagnosis(answer answerJSON, status int) {
	switch style := render.StyleOf(a.stderr); {
	case a.printedJSON:
	case a.json:
		_ = a.printJSON(struct {
			answerJSON
			Exit int `json:"exit"`
		}{answer, status})
	case answer.Error != "":
		a.notice("ahem: no diagnosis: " + answer.Error)
	case !answer.Empty():
		fmt.Fprintf(a.stderr, "\n%s\n%s\n", style.Bold(fmt.Sprintf("ahem: exit status %d", status)), strings.Join(style.Answer(answer.Answer), "\n"))
	}
}
