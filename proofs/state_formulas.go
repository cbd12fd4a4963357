package proofs

import (
	"context"
	"encoding/binary"
	"fmt"
	"math/big"
	"slices"

	"tggsolve/ctmc"
	"tggsolve/internal/intern"
	"tggsolve/internal/numeral"
	"tggsolve/solve"
	"tggsolve/solve/poly"
	"tggsolve/state/graph"
)

// distinctFormulaCostFactor is the relative cost of a state in a chain whose states share few formulas.
const distinctFormulaCostFactor = 50

// maxWeightOfShortFormula is the total weight above which the length of a formula dominates its cost.
const maxWeightOfShortFormula = 100

// A generator is the part of [ctmc.Generator] that the checks read.
type generator interface {
	DoNonZero(fn func(i, j int, value float64))
	DoColNonZero(j int, fn func(i, j int, value float64))
	State(index int) graph.State
}

// A chainSolution is the generator of a chain, with the solver's P_S(t) for every state S.
type chainSolution struct {
	generator      generator
	formulas       []poly.Poly // distinct
	formulaIndexes []uint32    // by state
}

// getFormulaCostFactor relies on form-chance for the cost only: if that claim holds, few formulas are distinct.
func (c *checker) getFormulaCostFactor() int64 {
	switch e := c.election; {
	case e.Rate == graph.WeightRate && !e.HasUnitWeights():
		// A formula has about a term for each unit of weight, and each term about as many bits.
		weightRatio := max(1, int64(e.TotalWeight)/maxWeightOfShortFormula)
		return distinctFormulaCostFactor * weightRatio * weightRatio
	case e.Rate == graph.WeightRate && e.Class == graph.LeafRemoval:
		return 1
	}
	return distinctFormulaCostFactor
}

func (c *checker) solveChain(ctx context.Context) (*chainSolution, error) {
	options := c.getEnumerationOptions(c.getFormulaCostFactor())
	chainGenerator, err := ctmc.NewGenerator(ctx, c.model, options, true)
	if err != nil {
		return nil, err
	}
	solution := &chainSolution{generator: chainGenerator}
	formulas := intern.NewPool[poly.Poly](poly.Hasher{})
	err = solve.VisitStateFormulas(ctx, c.model, options, func(_ graph.State, formula poly.Poly) error {
		solution.formulaIndexes = append(solution.formulaIndexes, formulas.Intern(formula))
		return nil
	})
	solution.formulas = formulas.Values
	return solution, err
}

func (s *chainSolution) newWitness(stateIndex int) *Witness {
	return &Witness{Survivors: s.generator.State(stateIndex).ListSurvivors()}
}

func (c *checker) checkStateFormulas(ctx context.Context) error {
	solution, err := c.solveChain(ctx)
	if err != nil {
		return err
	}
	verdict, err := solution.checkForwardEquations(ctx)
	if err != nil {
		return err
	}
	c.decideClaim(ClaimForwardEquations, func() Verdict { return verdict })
	if !c.isUndecided(ClaimStateProbability) {
		return nil
	}
	cases, stateCount := solution.listClosedFormCases(c.tree)
	for id, findMismatch := range map[ClaimID]func(closedFormCase, poly.Poly) string{
		ClaimStateProbability: findProbabilityMismatch, ClaimSojournTime: findSojournTimeMismatch,
	} {
		c.decideClaim(id, func() Verdict { return solution.checkClosedForm(cases, stateCount, findMismatch) })
	}
	return nil
}

// checkForwardEquations checks Proposition 5.3 by differentiating the solution, which the solver never does.
func (s *chainSolution) checkForwardEquations(ctx context.Context) (Verdict, error) {
	rowSums := make([]float64, len(s.formulaIndexes)) // sums of integers below 2^53, so exact
	s.generator.DoNonZero(func(i, _ int, rate float64) { rowSums[i] += rate })
	if i := slices.IndexFunc(rowSums, func(sum float64) bool { return sum != 0 }); i >= 0 {
		return newFailure("a row of the generator does not sum to 0", s.newWitness(i)), nil
	}
	totalTerms := make([]poly.ScaledPoly, len(s.formulas))
	for _, index := range s.formulaIndexes {
		totalTerms[index].Coefficient++
		totalTerms[index].Poly = s.formulas[index]
	}
	equations := equationChecker{solution: s, isChecked: map[string]bool{}}
	for j := range s.formulaIndexes {
		if ctx.Err() != nil {
			return Verdict{}, context.Cause(ctx)
		}
		if mismatch := equations.findMismatch(j); mismatch != "" {
			return newFailure(mismatch, s.newWitness(j)), nil
		}
	}
	if !poly.Sum(totalTerms...).Equal(poly.One) {
		return newFailure("the state probabilities do not sum to 1", nil), nil
	}
	return newSuccess("identically in t, in all " + numeral.FormatPlural(len(s.formulaIndexes), "state", "states")), nil
}

// An equationChecker checks each distinct forward equation once.
type equationChecker struct {
	solution  *chainSolution
	isChecked map[string]bool // by the encoding of an equation
	terms     []uint64        // each holds a formula index in its high half, and a signed rate in its low half
	key       []byte
}

// findMismatch checks the initial value of state j, and that P'_j = Σ Q[i][j]·P_i.
func (e *equationChecker) findMismatch(j int) string {
	s := e.solution
	e.terms = e.terms[:0]
	s.generator.DoColNonZero(j, func(i, _ int, rate float64) {
		e.terms = append(e.terms, uint64(s.formulaIndexes[i])<<32|uint64(uint32(int32(rate))))
	})
	slices.Sort(e.terms)
	e.key = binary.LittleEndian.AppendUint32(e.key[:0], s.formulaIndexes[j])
	for _, term := range e.terms {
		e.key = binary.LittleEndian.AppendUint64(e.key, term)
	}
	if e.isChecked[string(e.key)] {
		return ""
	}
	formula := s.formulas[s.formulaIndexes[j]]
	if (j == 0) != (formula.EvaluateAtZero().Sign() != 0) {
		return "a state has the wrong probability at time 0"
	}
	inflow := make([]poly.ScaledPoly, len(e.terms))
	for i, term := range e.terms {
		inflow[i] = poly.ScaledPoly{Coefficient: int64(int32(term)), Poly: s.formulas[term>>32]}
	}
	if !formula.Differentiate().Equal(poly.Sum(inflow...)) {
		return "a state's formula does not satisfy its equation"
	}
	e.isChecked[string(e.key)] = j > 0 // the initial state has another initial value
	return ""
}

// A closedFormCase stands for the states with one formula, leaf count L and removal count m.
type closedFormCase struct {
	formulaIndex            uint32
	leafCount, removalCount int
	stateIndex              int // of one such state
}

// listClosedFormCases covers the states with several survivors, starting with those that have the fewest.
func (s *chainSolution) listClosedFormCases(tree *graph.Tree) (cases []closedFormCase, stateCount int) {
	isListed := map[closedFormCase]bool{}
	degrees := make([]int32, len(tree.Order))
	for i, formulaIndex := range slices.Backward(s.formulaIndexes) {
		weights := s.generator.State(i)
		survivorCount := countSurvivors(weights)
		if survivorCount == 1 {
			continue
		}
		stateCount++
		key := closedFormCase{formulaIndex: formulaIndex, removalCount: len(weights) - survivorCount}
		computeTreeDegrees(degrees, tree, weights)
		for _, degree := range degrees {
			if degree == 1 {
				key.leafCount++
			}
		}
		if !isListed[key] {
			isListed[key] = true
			key.stateIndex = i
			cases = append(cases, key)
		}
	}
	return cases, stateCount
}

func (s *chainSolution) checkClosedForm(
	cases []closedFormCase, stateCount int, findMismatch func(closedFormCase, poly.Poly) string,
) Verdict {
	for _, c := range cases {
		if mismatch := findMismatch(c, s.formulas[c.formulaIndex]); mismatch != "" {
			detail := fmt.Sprintf("with L = %d and m = %d, %s", c.leafCount, c.removalCount, mismatch)
			return newFailure(detail, s.newWitness(c.stateIndex))
		}
	}
	return newSuccess("in all " + numeral.FormatPlural(stateCount, "state", "states") + " with several survivors")
}

func findProbabilityMismatch(c closedFormCase, formula poly.Poly) string {
	if !formula.Equal(poly.Decay(c.leafCount).Mul(poly.NewMonomial(0, c.removalCount))) {
		return "a state's probability is another function of x = exp(-t)"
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
	return formatMismatch("the expected sojourn time", poly.Solve(0, formula).ComputeLimit(), expected)
}

// formatMismatch returns "" if actual equals expected.
func formatMismatch(quantity string, actual, expected *big.Rat) string {
	if numeral.AreEqual(actual, expected) {
		return ""
	}
	return fmt.Sprintf("%s is %s, not %s", quantity, numeral.FormatBrief(actual), numeral.FormatBrief(expected))
}
