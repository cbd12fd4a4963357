package poly_test

import (
	"fmt"

	"tggsolve/solve/poly"
)

func ExampleSolve() {
	// Two stages of the same rate: a repeated rate brings a factor t.
	fmt.Println(poly.Solve(2, poly.Decay(2)))
	// Output: t*exp(-2*t)
}
