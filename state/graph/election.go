package graph

import (
	"errors"
	"fmt"
	"slices"
)

// An Election is a validated model: a graph, its compiled rules, a rate law and
// the initial weights. It is immutable.
type Election struct {
	Program
	Graph       Graph
	RulesName   string
	Rate        Rate
	TotalWeight uint32

	weights       []uint32 // nil if every weight is 1
	branchWeights []uint32 // by vertex of Tree; nil if every weight is 1
}

// NewElection compiles rules for g. If weights is nil, every initial weight is 1.
func NewElection(g Graph, rules RuleSet, rate Rate, weights []uint32) (*Election, error) {
	switch {
	case g == nil || g.Len() == 0:
		return nil, errors.New("the model's Graph is nil or has no vertices")
	case rules == nil:
		return nil, fmt.Errorf("the model's Rules is nil, and a %T has no default rule set", g)
	case rate > ConstantRate:
		return nil, fmt.Errorf("invalid rate law %v", rate)
	}
	program, err := rules.Compile(g)
	if err != nil {
		return nil, err
	}
	e := &Election{Program: program, Graph: g, RulesName: rules.GetName(), Rate: rate, TotalWeight: uint32(g.Len())}
	if err := e.checkProgram(); err != nil {
		return nil, fmt.Errorf("rule set %q: %w", e.RulesName, err)
	}
	if weights != nil {
		if err := e.setWeights(weights); err != nil {
			return nil, err
		}
	}
	return e, nil
}

func (e *Election) checkProgram() error {
	switch {
	case (e.Local == nil) == (e.Global == nil):
		return errors.New("the program must set exactly one of Local and Global")
	case e.Class > LeafRemoval || e.Class != General && e.Global != nil:
		return fmt.Errorf("the program cannot have class %v", e.Class)
	case e.Class != General && (e.Tree == nil || len(e.Tree.Order) != e.Graph.Len()):
		return fmt.Errorf("the program has class %v, but no Tree of %d vertices", e.Class, e.Graph.Len())
	}
	return nil
}

func (e *Election) setWeights(weights []uint32) error {
	if len(weights) != e.Graph.Len() {
		return fmt.Errorf("the model has %d initial weights for %d vertices", len(weights), e.Graph.Len())
	}
	if v := slices.Index(weights, 0); v >= 0 {
		return fmt.Errorf("the initial weight of vertex %d is 0; expected a positive integer", v)
	}
	if slices.Max(weights) == 1 {
		return nil
	}
	if e.Global != nil {
		return fmt.Errorf("the rule set %q takes no initial weights", e.RulesName)
	}
	total := 0.0
	for _, weight := range weights {
		total += float64(weight)
	}
	if err := CheckLimit(Size, "the sum of the initial weights", ExactAmount, total, MaxTotalWeight); err != nil {
		return err
	}
	e.weights = slices.Clone(weights)
	e.TotalWeight = uint32(total)
	if e.Class != General {
		e.branchWeights = slices.Clone(weights)
		for _, v := range slices.Backward(e.Tree.Order[1:]) {
			e.branchWeights[e.Tree.Parent[v]] += e.branchWeights[v]
		}
	}
	return nil
}

// HasUnitWeights reports whether every initial weight is 1.
func (e *Election) HasUnitWeights() bool { return e.weights == nil }

// InitialWeight returns the initial weight of v.
func (e *Election) InitialWeight(v int) uint32 {
	if e.weights == nil {
		return 1
	}
	return e.weights[v]
}

// BranchWeight returns the sum of the initial weights on u's side of the tree
// edge from u to v. That is the weight of u whenever it is a leaf attached to v.
func (e *Election) BranchWeight(u, v int) uint32 {
	switch {
	case e.weights == nil:
		return uint32(e.Tree.BranchSize(u, v))
	case int(e.Tree.Parent[u]) == v:
		return e.branchWeights[u]
	}
	return e.TotalWeight - e.branchWeights[v]
}

// LeafRate returns the removal rate of u as a leaf attached to v.
func (e *Election) LeafRate(u, v int) uint32 { return e.Rate.ApplyTo(e.BranchWeight(u, v)) }

// FindReceiver returns the neighbour that receives the weight of v, or [None] if v is inactive.
// It requires a rule that transfers weights, and ignores whether v itself is in survivors.
func (e *Election) FindReceiver(v int, survivors Set) int { return e.Local.FindReceiver(v, survivors) }

// AppendDependencies appends the vertices other than v whose survival FindReceiver reads for v.
func (e *Election) AppendDependencies(dst []int32, v int) []int32 {
	return e.Local.AppendDependencies(dst, v)
}
