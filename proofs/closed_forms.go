package proofs

import (
	"fmt"
	"math/big"
	"slices"

	"tggsolve/ctmc"
	"tggsolve/internal/numeral"
	"tggsolve/solve/poly"
	"tggsolve/state/graph"
)

// A closedFormCase stands for the states with one formula, one number of removals m, and one number
// L of leaves of the tree or, under "chordal", of active vertices.
type closedFormCase struct {
	formulaIndex            uint32
	leafCount, removalCount int
}

// closedFormCases covers the states with several survivors.
type closedFormCases struct {
	tree       *graph.Tree // nil under "chordal"
	degrees    []int32
	cases      []closedFormCase
	witnesses  map[closedFormCase]*Witness
	stateCount int
}

func newClosedFormCases(c *checker) *closedFormCases {
	return &closedFormCases{
		tree: c.tree, degrees: make([]int32, c.model.Graph.Len()), witnesses: map[closedFormCase]*Witness{},
	}
}

func (s *closedFormCases) addState(node ctmc.Node, formulaIndex uint32) error {
	if node.SurvivorCount == 1 {
		return nil
	}
	s.stateCount++
	key := closedFormCase{formulaIndex: formulaIndex, removalCount: len(s.degrees) - node.SurvivorCount}
	if s.tree == nil {
		transitions, err := node.Transitions()
		if err != nil {
			return err
		}
		haveSameVertex := func(a, b graph.Transition) bool { return a.Vertex == b.Vertex }
		key.leafCount = len(slices.CompactFunc(transitions, haveSameVertex))
	} else {
		computeTreeDegrees(s.degrees, s.tree, node.GetState())
		for _, degree := range s.degrees {
			if degree == 1 {
				key.leafCount++
			}
		}
	}
	if s.witnesses[key] == nil {
		s.witnesses[key] = newStateWitness(node)
		s.cases = append(s.cases, key)
	}
	return nil
}

// checkAll reports a failure with the fewest survivors.
func (s *closedFormCases) checkAll(formulas []poly.Poly, findMismatch func(closedFormCase, poly.Poly) string) Verdict {
	for _, c := range slices.Backward(s.cases) {
		if mismatch := findMismatch(c, formulas[c.formulaIndex]); mismatch != "" {
			detail := fmt.Sprintf("with L = %d and m = %d, %s", c.leafCount, c.removalCount, mismatch)
			return newFailure(detail, s.witnesses[c])
		}
	}
	return newSuccess("in all " + numeral.FormatPlural(s.stateCount, "state", "states") + " with several survivors")
}

func (c closedFormCase) newMonomial() poly.Poly {
	return poly.Decay(c.leafCount).Mul(poly.NewMonomial(0, c.removalCount))
}

// integrateFormula returns the integral over all time of a formula that tends to 0.
func integrateFormula(formula poly.Poly) *big.Rat { return poly.Solve(0, formula).ComputeLimit() }

const otherFunctionMismatch = "a state's probability is another function of x = exp(-t)"

func findProbabilityMismatch(c closedFormCase, formula poly.Poly) string {
	if !formula.Equal(c.newMonomial()) {
		return otherFunctionMismatch
	}
	return ""
}

// findMultipleMismatch takes the factor from the integrals, which are in the same ratio as the functions.
func findMultipleMismatch(c closedFormCase, formula poly.Poly) string {
	if c.leafCount == 0 {
		return "a state has no active vertex"
	}
	factor := new(big.Rat).Quo(integrateFormula(formula), integrateFormula(c.newMonomial()))
	if !formula.Equal(c.newMonomial().ScaleRat(factor)) {
		return otherFunctionMismatch
	}
	return ""
}

func findSojournTimeMismatch(c closedFormCase, formula poly.Poly) string {
	if c.leafCount == 0 || formula.ComputeLimit().Sign() != 0 {
		return "a state has no leaves, or is absorbing"
	}
	numerator := new(big.Int).MulRange(1, int64(c.leafCount-1))
	denominator := new(big.Int).MulRange(int64(c.removalCount+1), int64(c.leafCount+c.removalCount))
	expected := new(big.Rat).SetFrac(numerator, denominator)
	return formatMismatch("the expected sojourn time", integrateFormula(formula), expected)
}

// formatMismatch returns "" if actual equals expected.
func formatMismatch(quantity string, actual, expected *big.Rat) string {
	if numeral.AreEqual(actual, expected) {
		return ""
	}
	return fmt.Sprintf("%s is %s, not %s", quantity, numeral.FormatBrief(actual), numeral.FormatBrief(expected))
}
