package sandbox

import "golang.org/x/sys/unix"

func groupOf(leader int) (members []int) {
	processes, _ := unix.SysctlKinfoProcSlice("kern.proc.pgrp", leader)
	for _, process := range processes {
		members = append(members, int(process.Proc.P_pid))
	}
	return members
}

// kilobytesOf is unknown, since macOS tells it only through a C library.
func kilobytesOf([]int) int { return 0 }
