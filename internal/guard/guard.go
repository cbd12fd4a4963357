// Package guard turns a panic in a user's rule or rate law into an error.
package guard

import "fmt"

// A Failure is the value of a panic that leaves a rule which broke its contract.
type Failure struct{ Err error }

// ConvertPanic is deferred around each call of a user's code.
func ConvertPanic(err *error) {
	if value := recover(); value != nil {
		*err = ConvertPanicValue(value)
	}
}

// ConvertPanicValue returns the error for a value that recover has returned.
func ConvertPanicValue(value any) error {
	if failure, ok := value.(Failure); ok {
		return failure.Err
	}
	return fmt.Errorf("panic: %v", value)
}
