package graph

import "tggsolve/internal/ratfunc"

// NewSymbolicFraction is for this module's own packages. It returns the rate that equals a reduced function.
func NewSymbolicFraction(function *ratfunc.Function) Fraction {
	if value, isConstant := function.Constant(); isConstant {
		return NewFraction(value)
	}
	return Fraction{large: &largeValue{function: function}}
}

// Function is for this module's own packages. It returns nil unless f is symbolic.
func (f Fraction) Function() *ratfunc.Function {
	if f.large == nil {
		return nil
	}
	return f.large.function
}

func (f Fraction) convertToFunction() *ratfunc.Function {
	if function := f.Function(); function != nil {
		return function
	}
	return ratfunc.NewConstant(f.Rat())
}
