package hooks

import (
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// Launch is how a process was started, before it changed anything.
type Launch struct {
	Path string
	Args []string
	Env  []string
}

// LaunchVariable carries a Launch to the relay. Arguments would be visible to other users.
const LaunchVariable = "AHEM_LAUNCH"

// Encode keeps every byte, which JSON would not.
func (l Launch) Encode() string {
	fields := append(append([]string{l.Path, strconv.Itoa(len(l.Args))}, l.Args...), l.Env...)
	return base64.StdEncoding.EncodeToString([]byte(strings.Join(fields, "\x00")))
}

func decodeLaunch(encoded string) (Launch, error) {
	data, err := base64.StdEncoding.DecodeString(encoded)
	if fields := strings.Split(string(data), "\x00"); err == nil && len(fields) > 2 {
		if count, err := strconv.Atoi(fields[1]); err == nil && count > 0 && count <= len(fields)-2 {
			return Launch{fields[0], fields[2 : 2+count], fields[2+count:]}, nil
		}
	}
	return Launch{}, errors.New("the relay is for `ahem init` to start")
}

// With sets a variable.
func (l Launch) With(name, value string) Launch {
	l.Env = slices.DeleteFunc(slices.Clone(l.Env), func(variable string) bool { return strings.HasPrefix(variable, name+"=") })
	l.Env = append(l.Env, name+"="+value)
	return l
}

// relayVariable tells a shell the relay's process and the device of the terminal that it provides.
const relayVariable = "AHEM_RELAY"

func relayValue(terminal int) string {
	var stat unix.Stat_t
	_ = unix.Fstat(terminal, &stat)
	return fmt.Sprintf("%d:%d", os.Getpid(), stat.Rdev)
}

// Relayed reports whether this process's terminal is a relay's own, and whether a relay has been tried for the shell
// that started it. The variable alone proves neither, since other terminals inherit it.
func Relayed() (relayed, tried bool) {
	var pid int
	var device uint64
	if _, err := fmt.Sscanf(os.Getenv(relayVariable), "%d:%d", &pid, &device); err != nil {
		return false, false
	}
	session, _ := unix.Getsid(0)
	if ParentOf(session) == pid {
		return device != 0, true
	}
	// A relay that failed has become the shell.
	if pid == os.Getppid() || pid == ParentOf(os.Getppid()) {
		return false, true
	}
	var stat unix.Stat_t
	relayed = unix.Fstat(2, &stat) == nil && uint64(stat.Rdev) == device && !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) //nolint:unconvert // Rdev's type differs by system
	return relayed, relayed
}

// Slim gives back the memory that a burst of work has touched, for a process that now waits.
func Slim() {
	debug.SetGCPercent(50)
	debug.FreeOSMemory()
	releaseProgram()
}
