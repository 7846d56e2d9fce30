package sandbox

import (
	"context"
	"fmt"
	"time"
)

const (
	maxProcesses = 256
	guardPeriod  = 250 * time.Millisecond
)

// Guard watches the job that a process leads, whose processes cannot leave its group, until ctx ends. It returns early
// with the reason to end a job that has too many, or whose processes together use more than the memory of one.
// RLIMIT_NPROC would not do: it counts all the user's threads, and none of root's.
func (w Workspace) Guard(ctx context.Context, leader int) error {
	for wasOver := false; ; {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(guardPeriod):
		}
		members := groupOf(leader)
		if len(members) > maxProcesses {
			return fmt.Errorf("stopped at the limit of %d processes", maxProcesses)
		}
		// For a moment, a child that is being started counts all its parent's memory again.
		over := len(members) > 1 && kilobytesOf(members)>>10 > w.MemoryMB
		if over && wasOver {
			return fmt.Errorf("stopped at the memory limit of %d MB, which is do.memory_mb in the settings", w.MemoryMB)
		}
		wasOver = over
	}
}
