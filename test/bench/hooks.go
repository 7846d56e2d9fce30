package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"ahem/internal/record"
)

func perCommand() {
	row("added to one command", "ahem", "forks", "atuin", "forks", "/bin/true", "of atuin", "of /bin/true")
	for _, shell := range record.Shells {
		var trials []func() time.Duration
		var processes []string
		for _, tool := range []string{"", "ahem", "atuin", "true", "hooks"} {
			trial, started, done := commandTrial(shell, tool)
			defer done()
			trials, processes = append(trials, trial), append(processes, started)
		}
		times := medians(15, 20, trials...)
		ours, atuin, bare := added(times[1], times[0]), added(times[2], times[0]), added(times[3], times[0])
		alone := added(times[4], times[0])
		row(shell+", the hooks alone", alone, processes[4], atuin, processes[2], bare, ratio(alone, atuin, 1.0/30), ratio(alone, bare, 0.75))
		row(shell+", with the relay", ours, processes[1], atuin, processes[2], bare, ratio(ours, atuin, 1.0/30), ratio(ours, bare, 0.75))
	}
}

func commandTrial(shell, tool string) (trial func() time.Duration, processes string, done func()) {
	h, command := withShell(shell, tool, ""), "true"
	switch {
	case h == nil:
		return nil, "-", func() {}
	case tool == "true":
		command = "/bin/true"
	case tool == "hooks":
		h = withShell(shell, "ahem", "", "AHEM_CAPTURE=off")
	}
	s := h.open(shell)
	s.run(command)
	count := 0
	trial = func() time.Duration {
		count++
		return s.run(fmt.Sprint(command, " ", count))
	}
	return trial, countProcesses(s, trial), func() { s.close(); h.close() }
}

// countProcesses has strace count what the shell forks for each command.
func countProcesses(s *session, trial func() time.Duration) string {
	const commands = 10
	pid := strconv.Itoa(s.process.Process.Pid)
	if must(os.Readlink("/proc/"+pid+"/exe")) == ahem {
		pid = strings.TrimSpace(string(must(exec.Command("pgrep", "-P", pid, "-x", filepath.Base(s.process.Path)).Output())))
	}
	log := filepath.Join(scratch, "trace")
	strace := exec.Command("strace", "-o", log, "-e", "trace=fork,vfork,clone,clone3", "-p", pid)
	attached := bufio.NewReader(must(strace.StderrPipe()))
	check(strace.Start())
	must(attached.ReadString('\n'))
	for range commands {
		trial()
	}
	check(strace.Process.Signal(os.Interrupt))
	_ = strace.Wait()
	trace := string(must(os.ReadFile(log)))
	calls := len(regexp.MustCompile(`(?m)^(v?fork|clone3?)\(`).FindAllString(trace, -1))
	return fmt.Sprint(float64(calls-strings.Count(trace, "CLONE_THREAD")) / commands)
}

func shellStart() {
	row("added to shell start", "bare", "ahem", "atuin", "of atuin")
	for _, shell := range record.Shells {
		for _, rc := range []struct {
			name, text string
			rounds     int
		}{{"empty rc", "", 41}, {"300 ms rc", "sleep 0.3", 11}} {
			var trials []func() time.Duration
			for _, tool := range []string{"", "ahem", "atuin"} {
				trials = append(trials, nil)
				if h := withShell(shell, tool, rc.text); h != nil {
					defer h.close()
					trials[len(trials)-1] = func() time.Duration {
						time.Sleep(60 * time.Millisecond)
						begun := time.Now()
						defer h.open(shell).close()
						return time.Since(begun)
					}
				}
			}
			times := medians(rc.rounds, 1, trials...)
			ours, atuin := added(times[1], times[0]), added(times[2], times[0])
			row(shell+", "+rc.name, times[0], ours, atuin, ratio(ours, atuin, 1))
		}
	}
}

func relayCost() {
	text := filepath.Join(scratch, "text")
	check(os.WriteFile(text, []byte(strings.Repeat("\x1b[32mcompiling\x1b[0m a line of a build log, of a usual length, number 1234567\n", 400_000)), 0o600))
	var floods, echoes []func() time.Duration
	var relayed *session
	for _, tool := range []string{"", "ahem"} {
		h := withShell("bash", tool, "")
		defer h.close()
		s := h.open("bash")
		defer s.close()
		relayed = s
		floods = append(floods, func() time.Duration { return s.run("cat " + text) })
		echoes = append(echoes, func() time.Duration {
			time.Sleep(2 * time.Millisecond)
			defer s.press("\x7f", "\b")
			return s.press("x", "x")
		})
	}
	flood, echo := medians(9, 1, floods...), medians(10, 50, echoes...)
	row("relay", "bare pty", "relay", "ratio")
	row("30 MB of output", flood[0], flood[1], ratio(flood[1], flood[0], 1/0.9))
	row("a key's echo", echo[0], echo[1], ratio(echo[1], echo[0], 2))
	time.Sleep(2 * time.Second)
	row("resident MB, at the prompt", "", "", judged(statusField(fmt.Sprint("/proc/", relayed.process.Process.Pid), "VmRSS")/1024, 15))
}

func statusField(process, name string) (value float64) {
	_, rest, _ := strings.Cut(string(must(os.ReadFile(process+"/status"))), "\n"+name+":")
	must(fmt.Sscan(rest, &value))
	return value
}

func idleDaemon() {
	h := withShell("bash", "ahem", "")
	defer h.close()
	s := h.open("bash")
	defer s.close()
	for i := range 200 {
		s.run(fmt.Sprint("ls missing", i))
	}
	var state struct{ PID int }
	check(json.Unmarshal(must(h.command(ahem, "daemon", "status", "--json").Output()), &state))
	process := fmt.Sprint("/proc/", state.PID)
	wakeUps := func() (sum float64) {
		for _, thread := range must(filepath.Glob(process + "/task/*")) {
			sum += statusField(thread, "voluntary_ctxt_switches")
		}
		return sum
	}
	time.Sleep(3 * time.Second)
	before := wakeUps()
	time.Sleep(10 * time.Second)
	row("idle daemon, after 200 failures", "")
	row("wake-ups in 10 s", judged(wakeUps()-before, 0))
	row("resident MB", judged(statusField(process, "VmRSS")/1024, 30))
}

func version() {
	h := newHome()
	empty := build("empty", h.write("empty.go", "package main\nfunc main() { println(\"version\") }\n"))
	times := medians(30, 10, h.timed("version", empty), h.timed("version", ahem, "--version"))
	row("start-up", "empty Go program", "ahem --version", "ratio")
	row("", times[0], times[1], ratio(times[1], times[0], 3.5))
}
