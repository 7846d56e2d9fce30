package model

import (
	"errors"
	"fmt"
)

// ErrUnavailable is wrapped by every error that comes of not reaching a model.
var ErrUnavailable = errors.New("the model could not be reached")

type unavailableError struct{ message string }

func (e unavailableError) Error() string { return e.message }
func (e unavailableError) Unwrap() error { return ErrUnavailable }

func unavailable(format string, args ...any) error {
	return unavailableError{fmt.Sprintf(format, args...)}
}
