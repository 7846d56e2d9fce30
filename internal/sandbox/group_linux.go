package sandbox

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
)

func groupOf(leader int) (members []int) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			if group, _ := syscall.Getpgid(pid); group == leader {
				members = append(members, pid)
			}
		}
	}
	return members
}

// kilobytesOf counts a page that the processes share only once.
func kilobytesOf(processes []int) (total int) {
	for _, pid := range processes {
		figures, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid))
		_, share, _ := strings.Cut(string(figures), "\nPss:")
		var kilobytes int
		_, _ = fmt.Sscan(share, &kilobytes)
		total += kilobytes
	}
	return total
}
