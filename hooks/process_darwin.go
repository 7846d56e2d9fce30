package hooks

import (
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	getTermios = unix.TIOCGETA
	setTermios = unix.TIOCSETA
	inputQueue = 0x4004667f // FIONREAD
)

// LaunchOf reads how one of this user's processes was started. The kernel gives the number of arguments, the
// program's path, padding, the arguments, and the environment up to an empty string.
func LaunchOf(pid int) (Launch, error) {
	data, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil {
		return Launch{}, err
	}
	if len(data) > 4 {
		count := int(binary.NativeEndian.Uint32(data))
		path, rest, _ := strings.Cut(string(data[4:]), "\x00")
		if fields := strings.Split(strings.TrimLeft(rest, "\x00")+"\x00", "\x00"); count < len(fields) {
			// The kernel's own strings may follow with no empty one between.
			end := slices.IndexFunc(fields[count:], func(field string) bool {
				return field == "" || strings.HasPrefix(field, "ptr_munge=") || strings.HasPrefix(field, "executable_path=")
			})
			// Some releases hide the environment of Apple's own programs, and a shell cannot be started without it.
			if end > 0 {
				return Launch{path, fields[:count], fields[count : count+end]}, nil
			}
		}
	}
	return Launch{}, errors.New("the process's arguments and environment cannot be read")
}

// ParentOf is 0 for a process that cannot be seen.
func ParentOf(pid int) int {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return 0
	}
	return int(info.Eproc.Ppid)
}

func programOf(pid int) string {
	if launch, err := LaunchOf(pid); err == nil && strings.HasPrefix(launch.Path, "/") {
		return launch.Path
	}
	return "tmux"
}

// folderOf asks proc_info for a proc_vnodepathinfo, which begins with the working folder's vnode and path.
func folderOf(pid int) string {
	const callPIDInfo, vnodePathInfo, vnodeSize, pathSize = 2, 9, 152, 1024
	var info [2 * (vnodeSize + pathSize)]byte
	_, _, errno := syscall.Syscall6(syscall.SYS_PROC_INFO, callPIDInfo, uintptr(pid), vnodePathInfo, 0, uintptr(unsafe.Pointer(&info)), uintptr(len(info)))
	if errno != 0 {
		return "."
	}
	return unix.ByteSliceToString(info[vnodeSize : vnodeSize+pathSize])
}

func releaseProgram() {}
