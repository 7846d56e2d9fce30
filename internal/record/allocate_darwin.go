package record

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// allocate reserves disk space without changing the file's size, where the file system can.
func allocate(file *os.File, offset, length int64) error {
	var stat unix.Stat_t
	if err := unix.Fstat(int(file.Fd()), &stat); err != nil {
		return err
	}
	missing := offset + length - stat.Blocks*512
	if missing <= 0 {
		return nil
	}
	store := unix.Fstore_t{Flags: unix.F_ALLOCATEALL, Posmode: unix.F_PEOFPOSMODE, Length: missing}
	if err := unix.FcntlFstore(file.Fd(), unix.F_PREALLOCATE, &store); errors.Is(err, unix.ENOSPC) {
		return err
	}
	return nil
}
