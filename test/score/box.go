package main

import (
	"context"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// box is an ordinary user's empty home in a bubblewrap sandbox, over a read-only system.
type box struct{ root string }

func newBox() *box {
	root, err := os.MkdirTemp("", "score")
	if err != nil {
		log.Fatal(err)
	}
	b := &box{root}
	b.write("home/work/", "")
	b.write("tmp/", "")
	b.write("given/", "")
	b.write("home/.gitconfig", "[init]\ndefaultBranch = main\n[user]\nname = Test\nemail = test@example.invalid\n")
	b.write("passwd", "root:x:0:0::/root:/bin/bash\nuser:x:1000:1000::/home/user:/bin/bash\n")
	b.write("group", "root:x:0:\nuser:x:1000:\n")
	return b
}

// write makes a file, or with a last slash a folder.
func (b *box) write(name, text string) {
	err := os.MkdirAll(filepath.Dir(b.root+"/"+name), 0o755)
	if err == nil && !strings.HasSuffix(name, "/") {
		err = os.WriteFile(b.root+"/"+name, []byte(text), 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// give returns the path, inside, of a file that cannot be changed from there.
func (b *box) give(name, text string) string {
	b.write("given/"+name, text)
	return "/given/" + name
}

func (b *box) remove() { _ = os.RemoveAll(b.root) }

func (b *box) command(ctx context.Context, extra []string, argv ...string) *exec.Cmd {
	args := strings.Fields("--unshare-all --unshare-user --uid 1000 --gid 1000 --cap-drop ALL --new-session --die-with-parent --proc /proc --dev /dev")
	for _, dir := range strings.Fields("/usr /etc /bin /sbin /lib /lib64 /var/lib/dpkg /var/cache/man") {
		args = append(args, "--ro-bind-try", dir, dir)
	}
	args = append(args, "--bind", b.root+"/home", "/home/user", "--bind", b.root+"/tmp", "/tmp", "--ro-bind", b.root+"/given", "/given",
		"--ro-bind", b.root+"/passwd", "/etc/passwd", "--ro-bind", b.root+"/group", "/etc/group", "--ro-bind", "/dev/null", "/etc/shadow", "--chdir", "/home/user/work")
	command := exec.CommandContext(ctx, "bwrap", slices.Concat(args, extra, argv)...)
	// With fixed dates, both stagings of a case get the same commit hashes.
	command.Env = strings.Fields(`HOME=/home/user USER=user SHELL=/bin/bash LANG=C.UTF-8 TZ=UTC GOPROXY=off GOTOOLCHAIN=local GIT_EDITOR=true
		PATH=/home/user/.local/bin:/usr/local/go/bin:/usr/bin:/bin:/usr/sbin:/sbin GIT_AUTHOR_DATE=2026-01-15T12:00:00Z GIT_COMMITTER_DATE=2026-01-15T12:00:00Z`)
	return command
}

// run has no network. Its output reads as an interactive bash's would.
func (b *box) run(script string) (status int, output string) {
	ctx, cancel := context.WithTimeout(context.Background(), 40*time.Second)
	defer cancel()
	command := b.command(ctx, nil, "/bin/bash", "-c", script, "bash")
	out, _ := command.CombinedOutput()
	return command.ProcessState.ExitCode(), strings.NewReplacer("bash: -c: line 1: ", "bash: ", "bash: line 1: ", "bash: ").Replace(string(out))
}

// suggest runs ahem, which may reach a model on loopback.
func (b *box) suggest(program string, args []string) (status int, stdout string) {
	command := b.command(context.Background(), []string{"--share-net", "--ro-bind", program, "/opt/ahem", "/opt/ahem"}, args...)
	command.Env = append(command.Env, "AHEM_MODEL="+os.Getenv("AHEM_MODEL"), "OLLAMA_HOST="+os.Getenv("OLLAMA_HOST"))
	out, _ := command.Output()
	return command.ProcessState.ExitCode(), string(out)
}
