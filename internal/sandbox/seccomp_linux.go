package sandbox

import (
	"os"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// What the filter does with a call. A refusal is EOPNOTSUPP because libzmq aborts on EPERM.
const (
	permit = unix.SECCOMP_RET_ALLOW
	refuse = unix.SECCOMP_RET_ERRNO | uint32(unix.EOPNOTSUPP)
	absent = unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)
	ignore = unix.SECCOMP_RET_ERRNO
)

const (
	everyBit   = ^uint32(0)
	socketType = 0xf
	// Calls from this number on are unknown here, or belong to the x32 ABI.
	firstUnknownCall = unix.SYS_SETXATTRAT
)

// ioctl requests that x/sys does not name on every architecture.
const (
	setSocketOwner    = 0x8901
	setFileAttributes = 0x401c5820
)

type filter []unix.SockFilter

// restrictCalls closes what Landlock leaves open at this version.
func restrictCalls(abi int) error {
	program := slices.Concat(
		filter{load(4), jump(unix.BPF_JEQ, auditArch, 1, 0), verdict(unix.SECCOMP_RET_KILL_PROCESS)},
		filter{load(0), jump(unix.BPF_JGE, firstUnknownCall, 0, 1), verdict(absent)},
		network(), otherProcesses(), metadata(),
	)
	if abi < abiTruncate {
		program = append(program, truncation()...)
	}
	if abi < abiScopes {
		program = append(program, signals()...)
	}
	program = append(program, verdict(permit))
	header := unix.SockFprog{Len: uint16(len(program)), Filter: &program[0]}
	_, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(&header)))
	if errno != 0 {
		return errno
	}
	return nil
}

// network lets a program listen on Unix stream sockets, as a Jupyter kernel does, and connect to nothing. A datagram
// socket needs no connect, and io_uring makes calls that no filter sees.
func network() filter {
	return slices.Concat(
		always(refuse, unix.SYS_CONNECT),
		always(absent, unix.SYS_IO_URING_SETUP, unix.SYS_IO_URING_ENTER, unix.SYS_IO_URING_REGISTER),
		refuseUnless(unix.SYS_SOCKET, 0, everyBit, unix.AF_UNIX),
		refuseUnless(unix.SYS_SOCKET, 1, socketType, unix.SOCK_STREAM),
		refuseUnless(unix.SYS_SOCKETPAIR, 0, everyBit, unix.AF_UNIX),
		refuseUnless(unix.SYS_SOCKETPAIR, 1, socketType, unix.SOCK_STREAM, unix.SOCK_SEQPACKET),
	)
}

func otherProcesses() filter {
	return slices.Concat(
		always(refuse, unix.SYS_PTRACE, unix.SYS_PROCESS_VM_READV, unix.SYS_PROCESS_VM_WRITEV, unix.SYS_PIDFD_GETFD,
			unix.SYS_KEYCTL, unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY, unix.SYS_BPF, unix.SYS_PERF_EVENT_OPEN,
			unix.SYS_UNSHARE, unix.SYS_SETNS, unix.SYS_MQ_OPEN, unix.SYS_MQ_UNLINK, unix.SYS_SHMGET, unix.SYS_SHMAT,
			unix.SYS_SHMCTL, unix.SYS_MSGGET, unix.SYS_MSGSND, unix.SYS_MSGRCV, unix.SYS_MSGCTL, unix.SYS_SEMGET,
			unix.SYS_SEMOP, unix.SYS_SEMTIMEDOP, unix.SYS_SEMCTL),
		always(ignore, unix.SYS_SETPRIORITY, unix.SYS_IOPRIO_SET),
		// A process that left the group would outlive it.
		always(ignore, unix.SYS_SETSID, unix.SYS_SETPGID),
		refuseUnless(unix.SYS_PRLIMIT64, 0, everyBit, 0),
		refuseIf(unix.SYS_IOCTL, 1, everyBit, unix.TIOCSTI, unix.TIOCLINUX, unix.FS_IOC_SETFLAGS, setFileAttributes),
	)
}

// metadata ignores changes of mode, owner, time and attributes. No Landlock covers them, a filter cannot tell one
// path from another, and a refusal would break cp, touch and tar inside a writable folder.
func metadata() filter {
	return always(ignore, append(oldMetadataCalls(), unix.SYS_FCHMOD, unix.SYS_FCHMODAT, unix.SYS_FCHMODAT2,
		unix.SYS_FCHOWN, unix.SYS_FCHOWNAT, unix.SYS_UTIMENSAT, unix.SYS_SETXATTR, unix.SYS_LSETXATTR,
		unix.SYS_FSETXATTR, unix.SYS_REMOVEXATTR, unix.SYS_LREMOVEXATTR, unix.SYS_FREMOVEXATTR)...)
}

// truncation closes the two ways to empty a file without the right to write it.
func truncation() filter {
	program := slices.Concat(always(refuse, unix.SYS_TRUNCATE), always(absent, unix.SYS_OPENAT2))
	for call, flags := range openCalls() {
		program = append(program, refuseIf(call, flags, unix.O_ACCMODE|unix.O_TRUNC, unix.O_TRUNC, unix.O_ACCMODE|unix.O_TRUNC)...)
	}
	return program
}

// signals allows only those sent to the first process or to the sender's own group.
func signals() filter {
	self := uint32(os.Getpid())
	return slices.Concat(
		always(refuse, unix.SYS_RT_SIGQUEUEINFO, unix.SYS_RT_TGSIGQUEUEINFO, unix.SYS_PIDFD_SEND_SIGNAL),
		refuseUnless(unix.SYS_KILL, 0, everyBit, 0, self, -self),
		refuseUnless(unix.SYS_TKILL, 0, everyBit, self),
		refuseUnless(unix.SYS_TGKILL, 0, everyBit, self),
		refuseIf(unix.SYS_FCNTL, 1, everyBit, unix.F_SETOWN, unix.F_SETOWN_EX),
		refuseIf(unix.SYS_IOCTL, 1, everyBit, setSocketOwner, unix.SIOCSPGRP),
	)
}
