package solve

import (
	"errors"
	"fmt"
	"math/big"
	"slices"

	"tggsolve/ctmc"
	"tggsolve/internal/enum"
	"tggsolve/solve/internal/solution"
	"tggsolve/solve/internal/treeengine"
	"tggsolve/state/graph"
)

// A Method is a way to solve the forward equations.
type Method uint8

const (
	// AutoMethod takes [ODE] where it can certify the requested digits at about the lowest
	// estimated cost, and otherwise [Formulas].
	AutoMethod Method = iota
	// ODE is uniformization in floating point, with a rigorous error bound.
	ODE
	// Formulas finds each probability as an exact polynomial in t and e^(−t).
	Formulas
)

// String returns "auto", "ode" or "exact".
func (m Method) String() string { return enum.Format(m, "auto", "ode", "exact") }

const (
	// DefaultTolerance is the relative error that [ODE] allows by default.
	DefaultTolerance = 1e-10
	// MaxAutoODEDigits is the most digits for which [AutoMethod] considers [ODE].
	MaxAutoODEDigits = 10
	// MaxTime is the limit on a requested time.
	MaxTime = 1_000_000_000_000
	// MaxValues is the limit on the numbers in a [TransientResult], over all its times.
	MaxValues = solution.MaxValues
	// MaxVerticesForSurvivorDistribution is the largest graph for which the tree engine
	// gives [Snapshot.Survivors], which costs O(n²) at each time.
	MaxVerticesForSurvivorDistribution = treeengine.MaxVerticesForSurvivorDistribution

	defaultTransientDigits = 12
	maxODEDigits           = 15
)

// TransientOptions say what [Transient] computes, and how.
type TransientOptions struct {
	ctmc.Options
	Method Method
	Engine Engine // that finds the formulas

	Times     []*big.Rat
	Quantiles []*big.Rat // levels strictly between 0 and 1
	States    bool       // give P_S(t) for every state

	SkipSurvivors bool // leave [Snapshot.Survivors] nil, which saves most of the evaluation of formulas

	// ChoosesTimes replaces Times by the range of [ChooseTimeRange], without a second solve. It
	// has StepCount steps, or round ones if that is 0.
	ChoosesTimes bool
	StepCount    int

	Digits    int     // significant digits; 0 means 12, or as many of those as are certified
	Tolerance float64 // 0 means [DefaultTolerance]
}

func (o TransientOptions) validate() error {
	switch {
	case o.Method > Formulas:
		return fmt.Errorf("invalid method %v", o.Method)
	case !(o.Tolerance >= 0 && o.Tolerance < 1):
		return fmt.Errorf("tolerance %g is outside [0, 1)", o.Tolerance)
	case o.Method == ODE && o.Digits > maxODEDigits:
		return fmt.Errorf("method ode cannot certify %d digits; its maximum is %d, and method exact has none",
			o.Digits, maxODEDigits)
	case o.Engine == Tree && o.Method == ODE:
		return errors.New("method ode needs the states, which engine tree does not enumerate")
	case o.Engine == Tree && o.States:
		return errors.New("the states cannot be listed by engine tree, which does not enumerate them")
	case o.StepCount < 0 || o.StepCount > MaxValues:
		return fmt.Errorf("StepCount %d is outside [0, %d]", o.StepCount, MaxValues)
	case slices.Contains(o.Times, nil) || slices.Contains(o.Quantiles, nil):
		return errors.New("an element of Times or Quantiles is nil")
	}
	for _, t := range o.Times {
		if t.Sign() < 0 {
			return fmt.Errorf("time %s is negative", t.RatString())
		}
		if t.Cmp(big.NewRat(MaxTime, 1)) > 0 {
			return &graph.LimitError{
				Resource: graph.Size,
				Quantity: "the time",
				Limit:    MaxTime,
				Required: new(big.Float).SetRat(t),
			}
		}
	}
	for _, level := range o.Quantiles {
		if level.Sign() <= 0 || level.Cmp(big.NewRat(1, 1)) >= 0 {
			return fmt.Errorf("quantile level %s is not strictly between 0 and 1", level.RatString())
		}
	}
	return checkDigitCount("Digits", o.Digits)
}
