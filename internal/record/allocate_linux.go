package record

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// allocate reserves disk space without changing the file's size, where the file system can.
func allocate(file *os.File, offset, length int64) error {
	if err := unix.Fallocate(int(file.Fd()), unix.FALLOC_FL_KEEP_SIZE, offset, length); errors.Is(err, unix.ENOSPC) {
		return err
	}
	return nil
}
