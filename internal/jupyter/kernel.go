package jupyter

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/go-zeromq/zmq4"

	"ahem/internal/sandbox"
	"ahem/internal/termtext"
)

const startLimit = 2 * time.Minute

// Workspace is where a kernel may read and write.
type Workspace = sandbox.Workspace

// Spec says what kernel to start.
type Spec struct {
	Python    Python
	Workspace Workspace
	// Unfenced leaves the sandbox out, on a system that has none.
	Unfenced bool
}

// Kernel is a running ipykernel. It takes one call at a time.
type Kernel struct {
	Spec
	// home holds the sockets and the temporary files.
	home string
	// granted holds the files that could be read when the kernel started.
	granted map[string]os.FileInfo
	key     signer
	cmd     *exec.Cmd
	kill    context.CancelFunc
	// excess is the limit at which it was killed, if any. It is read once gone is closed.
	excess error
	// gone is closed when every process has ended, and the home is removed.
	gone     chan struct{}
	console  termtext.Capture
	shell    zmq4.Socket
	messages chan message
}

// Start returns a kernel that is ready. It lives until life ends, while ctx only limits the wait.
func Start(ctx, life context.Context, spec Spec) (*Kernel, error) {
	// A socket's path has to be short, which TMPDIR's may not be.
	home, err := os.MkdirTemp("/tmp", "ahem-kernel-")
	if err != nil {
		return nil, err
	}
	k := &Kernel{Spec: spec, home: home, key: signer(rand.Text()), gone: make(chan struct{}), messages: make(chan message, 16)}
	life, k.kill = context.WithCancel(life)
	if err := k.launch(life); err != nil {
		k.kill()
		return nil, errors.Join(err, os.RemoveAll(home))
	}
	go k.reap(life)
	ctx, cancel := context.WithTimeoutCause(ctx, startLimit, errors.New("the Python kernel did not start in time"))
	defer cancel()
	if err := k.connect(ctx, life); err != nil {
		k.Stop()
		return nil, err
	}
	return k, nil
}

func (k *Kernel) launch(life context.Context) error {
	file := filepath.Join(k.home, "connection.json")
	connection, _ := json.Marshal(map[string]any{
		"transport": "ipc", "ip": k.home + "/s", "key": k.key, "signature_scheme": "hmac-sha256",
		"shell_port": 1, "iopub_port": 2, "stdin_port": 3, "control_port": 4, "hb_port": 5,
	})
	err := errors.Join(os.WriteFile(file, connection, 0o600), os.CopyFS(k.home, kernelScripts), os.MkdirAll(k.Workspace.Output, 0o700))
	if err != nil {
		return err
	}
	args := []string{k.home + "/kernel/launch.py", file}
	// With another HOME, Python would not find what `pip install --user` put there.
	for _, path := range k.Python.Paths {
		if strings.HasSuffix(path, "-packages") {
			args = append(args, path)
		}
	}
	policy := k.Workspace.Policy()
	k.granted = identify(policy.Read)
	policy.Read, policy.Write = append(policy.Read, k.Python.Paths...), append(policy.Write, k.home)
	if k.Unfenced {
		k.cmd = sandbox.Grouped(life, k.Python.Executable, args...)
	} else if k.cmd, err = sandbox.Command(life, policy, k.Python.Executable, args...); err != nil {
		return err
	}
	k.cmd.Dir, k.cmd.Stdout, k.cmd.Stderr = k.Workspace.Dir, io.Discard, &k.console
	// Each BLAS thread reserves memory that counts against the limit.
	k.cmd.Env = append(k.Workspace.Environment(k.home), fmt.Sprint("DAEMON=", os.Getpid()),
		"PYTHONUTF8=1", "PYDEVD_DISABLE_FILE_VALIDATION=1", "OPENBLAS_NUM_THREADS=2")
	k.cmd.WaitDelay = 100 * time.Millisecond
	return k.cmd.Start()
}

func (k *Kernel) reap(life context.Context) {
	var guarding sync.WaitGroup
	guarding.Go(func() {
		k.excess = k.Workspace.Guard(life, k.cmd.Process.Pid)
		k.kill()
	})
	_ = k.cmd.Wait()
	k.signal(syscall.SIGKILL)
	k.kill()
	guarding.Wait()
	_ = os.RemoveAll(k.home)
	close(k.gone)
}

func (k *Kernel) signal(signal syscall.Signal) { _ = syscall.Kill(-k.cmd.Process.Pid, signal) }

// Stop ends the kernel and all that it started, and waits for that.
func (k *Kernel) Stop() {
	k.kill()
	<-k.gone
}

// Dead reports whether the kernel has ended.
func (k *Kernel) Dead() bool {
	select {
	case <-k.gone:
		return true
	default:
		return false
	}
}

func (k *Kernel) connect(ctx, life context.Context) error {
	options := []zmq4.Option{zmq4.WithDialerMaxRetries(0), zmq4.WithLogger(log.New(io.Discard, "", 0))}
	k.shell = zmq4.NewDealer(life, options...)
	published := zmq4.NewSub(life, options...)
	if err := published.SetOption(zmq4.OptionSubscribe, ""); err != nil {
		return err
	}
	for i, socket := range []zmq4.Socket{k.shell, published} {
		context.AfterFunc(life, func() { _ = socket.Close() })
		for socket.Dial(fmt.Sprintf("ipc://%s/s-%d", k.home, i+1)) != nil {
			if _, err := k.next(ctx, time.After(10*time.Millisecond)); !errors.Is(err, errQuiet) {
				return err
			}
		}
		go k.receive(life, socket)
	}
	// What is published before the subscription lands is lost, so this asks until a status comes through.
	for {
		k.send("kernel_info_request", map[string]any{})
		for due := time.After(200 * time.Millisecond); ; {
			received, err := k.next(ctx, due)
			if errors.Is(err, errQuiet) {
				break
			} else if err != nil || received.content.State == "idle" {
				return err
			}
		}
	}
}

func (k *Kernel) receive(life context.Context, socket zmq4.Socket) {
	for {
		frames, err := socket.Recv()
		if err != nil {
			return
		}
		if received, ok := k.key.decode(frames.Frames); ok {
			select {
			case k.messages <- received:
			case <-life.Done():
			}
		}
	}
}

// send reports no error: a kernel that cannot be written to has died, which next tells.
func (k *Kernel) send(kind string, content map[string]any) (id string) {
	id, frames := k.key.encode(kind, content)
	_ = k.shell.Send(zmq4.NewMsgFrom(frames...))
	return id
}

var errQuiet = errors.New("no message came")

func (k *Kernel) next(ctx context.Context, due <-chan time.Time) (message, error) {
	select {
	case received := <-k.messages:
		return received, nil
	case <-due:
		return message{}, errQuiet
	case <-ctx.Done():
		return message{}, context.Cause(ctx)
	case <-k.gone:
		lines := strings.Split(k.console.Plain(), "\n")
		last := lines[len(lines)-1]
		if k.excess != nil {
			last = "it was " + k.excess.Error()
		} else if !termtext.IsErrorLine(last) {
			last = "the next call starts a new one"
		}
		return message{}, fmt.Errorf("the Python kernel died (%v), and its variables with it; %s", k.cmd.ProcessState, last)
	}
}
