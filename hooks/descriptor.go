package hooks

import (
	"errors"
	"io"

	"golang.org/x/sys/unix"

	"ahem/internal/termtext"
)

// readSome and writeAll go straight to the kernel, and bear a descriptor that another process has made non-blocking.
func readSome(fd int, buffer []byte) (int, error) {
	for {
		count, err := unix.Read(fd, buffer)
		switch {
		case count > 0:
			return count, nil
		case err == nil:
			return 0, io.EOF
		case !retry(err, fd, unix.POLLIN):
			return 0, err
		}
	}
}

func writeAll(fd int, data []byte) error {
	for len(data) > 0 {
		count, err := unix.Write(fd, data)
		if err != nil && !retry(err, fd, unix.POLLOUT) {
			return err
		}
		data = data[max(0, count):]
	}
	return nil
}

func retry(err error, fd int, event int16) bool {
	if errors.Is(err, unix.EAGAIN) {
		_, _ = unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: event}}, -1)
		return true
	}
	return errors.Is(err, unix.EINTR)
}

func sizeOf(fd int) termtext.Size {
	size, err := unix.IoctlGetWinsize(fd, unix.TIOCGWINSZ)
	if err != nil {
		return termtext.Size{}
	}
	return termtext.Size{Columns: int(size.Col), Rows: int(size.Row)}
}
