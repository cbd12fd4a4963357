package proofs

import (
	"context"
	"encoding/binary"
	"iter"
	"slices"

	"tggsolve/ctmc"
	"tggsolve/internal/intern"
	"tggsolve/internal/numeral"
	"tggsolve/internal/poly"
	"tggsolve/internal/work"
	"tggsolve/solve"
	"tggsolve/state/graph"
)

const (
	// distinctFormulaCostFactor is the relative cost of a state in a chain whose states share few formulas.
	distinctFormulaCostFactor = 50
	// maxFormulaCheckWork is the default limit on the operations that find the formulas.
	// Checking them costs about as much.
	maxFormulaCheckWork = 3e9
)

// A chainSolution is a chain, with the solver's P_S(t) for every state S.
type chainSolution struct {
	nodes          iter.Seq2[ctmc.Node, error]
	formulas       []poly.Poly // distinct
	formulaIndexes []uint32    // by state
}

// computeFormulaCostFactor relies on form-chance for the cost only: if that claim holds, few formulas are distinct.
func (c *checker) computeFormulaCostFactor() int64 {
	e := c.election
	if e.Rate == graph.WeightRate && e.HasUnitWeights() && (e.Kind == graph.LeafRemoval || c.isChordal) {
		return 1
	}
	return distinctFormulaCostFactor
}

func (c *checker) solveChain(ctx context.Context) (*chainSolution, error) {
	options := c.chooseEnumerationOptions(c.computeFormulaCostFactor())
	solution := &chainSolution{nodes: ctmc.IterateStates(ctx, c.model, options)}
	if _, err := ctmc.CountStates(ctx, c.model, options); err != nil { // which is far cheaper than a formula a state
		return nil, err
	}
	formulas := intern.NewPool[poly.Poly](poly.Hasher{})
	if c.options.MaxStates <= 0 {
		ctx = work.WithLimit(ctx, "the operation count of the formulas", maxFormulaCheckWork)
	}
	err := solve.VisitStateFormulas(ctx, c.model, options, func(_ graph.State, formula poly.Poly) error {
		solution.formulaIndexes = append(solution.formulaIndexes, formulas.Intern(formula))
		return nil
	})
	solution.formulas = formulas.Values
	return solution, err
}

func newStateWitness(node ctmc.Node) *Witness {
	return &Witness{Survivors: node.GetState().ListSurvivors()}
}

func (c *checker) checkStateFormulas(ctx context.Context) error {
	solution, err := c.solveChain(ctx)
	if err != nil {
		return err
	}
	cases := newClosedFormCases(c)
	distributions := &solve.TransientResult{Elected: make([]poly.Poly, c.model.Graph.Len())}
	var absorbed []poly.ScaledPoly
	verdict, err := solution.checkForwardEquations(func(node ctmc.Node) error {
		if formula := solution.formulas[solution.formulaIndexes[node.Index]]; node.ExactExitRate().Sign() == 0 {
			absorbed = append(absorbed, poly.ScaledPoly{Coefficient: 1, Poly: formula})
			if leader := node.FindLeader(); leader != graph.None {
				distributions.Elected[leader] = formula
			}
		}
		if !c.isUndecided(claimStateProbability) {
			return nil
		}
		return cases.addState(node, solution.formulaIndexes[node.Index])
	})
	if err != nil {
		return err
	}
	distributions.Finished = poly.Sum(absorbed...)
	c.distributions = distributions
	c.decideClaim(claimForwardEquations, func() Verdict { return verdict })
	c.decideClaim(claimStateProbability, func() Verdict {
		if c.isChordal {
			return cases.checkAll(solution.formulas, findMultipleMismatch)
		}
		return cases.checkAll(solution.formulas, findProbabilityMismatch)
	})
	c.decideClaim(claimSojournTime, func() Verdict {
		return cases.checkAll(solution.formulas, findSojournTimeMismatch)
	})
	return nil
}

// checkForwardEquations checks Proposition 5.3 by differentiating the solution, which the solver
// never does. It also calls visit for every state, so that the chain is enumerated only once more.
func (s *chainSolution) checkForwardEquations(visit func(ctmc.Node) error) (Verdict, error) {
	equations := equationChecker{
		solution: s, isChecked: map[string]bool{}, rates: intern.NewComparablePool[graph.Fraction](),
	}
	rowSums := make([]graph.Fraction, len(s.formulaIndexes)) // of the generator
	totalTerms := make([]poly.ScaledPoly, len(s.formulas))
	verdict := newSuccess("identically in t, in all " + numeral.FormatPlural(len(s.formulaIndexes), "state", "states"))
	for node, err := range s.nodes {
		if err == nil {
			err = visit(node)
		}
		if err != nil {
			return Verdict{}, err
		}
		rowSums[node.Index] = graph.Fraction{}.Sub(node.ExactExitRate())
		for _, arc := range node.Incoming {
			rowSums[arc.Source] = rowSums[arc.Source].Add(arc.Rate)
		}
		index := s.formulaIndexes[node.Index]
		totalTerms[index] = poly.ScaledPoly{Coefficient: totalTerms[index].Coefficient + 1, Poly: s.formulas[index]}
		if verdict.Status != Holds {
			continue
		}
		if mismatch := equations.findMismatch(node); mismatch != "" {
			verdict = newFailure(mismatch, newStateWitness(node))
		}
	}
	switch {
	case slices.ContainsFunc(rowSums, func(sum graph.Fraction) bool { return sum.Sign() != 0 }):
		return newFailure("a row of the generator does not sum to 0", nil), nil
	case verdict.Status == Holds && !poly.Sum(totalTerms...).Equal(poly.One):
		return newFailure("the state probabilities do not sum to 1", nil), nil
	}
	return verdict, nil
}

// An equationChecker checks each distinct forward equation once.
type equationChecker struct {
	solution  *chainSolution
	isChecked map[string]bool // by the encoding of an equation
	rates     *intern.Pool[graph.Fraction]
	terms     []uint64 // each holds a formula index in its high half, and an encoded rate in its low half
	key       []byte
}

func (e *equationChecker) encodeTerm(stateIndex int, rate graph.Fraction) uint64 {
	const firstInternedRate = 1 << 31
	code, isInteger := rate.Int64()
	if !isInteger || code >= firstInternedRate {
		code = firstInternedRate + int64(e.rates.Intern(rate))
	}
	return uint64(e.solution.formulaIndexes[stateIndex])<<32 | uint64(code)
}

// findMismatch checks the initial value of a state, and that P' = −λ·P + Σ r·P_source.
func (e *equationChecker) findMismatch(node ctmc.Node) string {
	s := e.solution
	e.terms = append(e.terms[:0], e.encodeTerm(node.Index, node.ExactExitRate()))
	for _, arc := range node.Incoming {
		e.terms = append(e.terms, e.encodeTerm(arc.Source, arc.Rate))
	}
	slices.Sort(e.terms[1:])
	e.key = e.key[:0]
	for _, term := range e.terms {
		e.key = binary.LittleEndian.AppendUint64(e.key, term)
	}
	if e.isChecked[string(e.key)] {
		return ""
	}
	formula := s.formulas[s.formulaIndexes[node.Index]]
	if (node.Index == 0) != (formula.EvaluateAtZero().Sign() != 0) {
		return "a state has the wrong probability at time 0"
	}
	summands := []poly.ScaledPoly{scaleFormula(formula, graph.Fraction{}.Sub(node.ExactExitRate()))}
	for _, arc := range node.Incoming {
		summands = append(summands, scaleFormula(s.formulas[s.formulaIndexes[arc.Source]], arc.Rate))
	}
	if !formula.Differentiate().Equal(poly.Sum(summands...)) {
		return "a state's formula does not satisfy its equation"
	}
	e.isChecked[string(e.key)] = true
	return ""
}

func scaleFormula(formula poly.Poly, factor graph.Fraction) poly.ScaledPoly {
	if integer, ok := factor.Int64(); ok {
		return poly.ScaledPoly{Coefficient: integer, Poly: formula}
	}
	return poly.ScaledPoly{Coefficient: 1, Poly: formula.ScaleRat(factor.Rat())}
}
