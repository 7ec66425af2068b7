// Package fault holds the errors whose text is meant for the caller. Any other
// error is logged, and the caller learns only that the request failed.
package fault

import (
	"errors"
	"fmt"
)

// Error is a refusal with an HTTP status and a stable code.
type Error struct {
	Status  int
	Code    string
	Message string
}

func (e *Error) Error() string { return e.Message }

// New returns an Error.
func New(status int, code, format string, args ...any) error {
	return &Error{Status: status, Code: code, Message: fmt.Sprintf(format, args...)}
}

// Invalid refuses input that cannot be used as it is.
func Invalid(format string, args ...any) error { return New(422, "invalid", format, args...) }

// Forbidden refuses a caller who is known but not permitted.
func Forbidden(code, format string, args ...any) error { return New(403, code, format, args...) }

// NotFound reports that the thing named does not exist for this caller.
func NotFound(format string, args ...any) error { return New(404, "not_found", format, args...) }

// Conflict refuses a request that the present state does not allow.
func Conflict(code, format string, args ...any) error { return New(409, code, format, args...) }

// TooLarge refuses input past a stated limit.
func TooLarge(format string, args ...any) error { return New(413, "too_large", format, args...) }

// Unavailable reports that a later try may succeed.
func Unavailable(code, format string, args ...any) error { return New(503, code, format, args...) }

// Code returns the code of the Error in err's chain, or "".
func Code(err error) string {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal.Code
	}
	return ""
}
