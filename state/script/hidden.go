package script

import (
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// A hiddenValue stands for a value that the script may pass on, but must not inspect: a symbolic number, or
// a deferred label. Starlark calls one of these methods for every decision that depends on a value. Few of
// them can return an error, so they panic, and each built-in function and each call of the script recovers.
type hiddenValue struct{ inspectionErr error }

var (
	_ starlark.Comparable = hiddenValue{}
	_ starlark.HasAttrs   = hiddenValue{}
)

func (hiddenValue) Freeze()                               {}
func (h hiddenValue) Type() string                        { panic(h) }
func (h hiddenValue) String() string                      { panic(h) }
func (h hiddenValue) Truth() starlark.Bool                { panic(h) }
func (h hiddenValue) Hash() (uint32, error)               { panic(h) }
func (h hiddenValue) Attr(string) (starlark.Value, error) { panic(h) }
func (h hiddenValue) AttrNames() []string                 { panic(h) }

func (h hiddenValue) CompareSameType(syntax.Token, starlark.Value, int) (bool, error) { panic(h) }

// recoverInspection is deferred. It turns the panic of a hiddenValue into its error.
func recoverInspection(err *error) {
	switch value := recover().(type) {
	case nil:
	case hiddenValue:
		*err = value.inspectionErr
	default:
		panic(value)
	}
}
