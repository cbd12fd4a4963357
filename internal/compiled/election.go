// Package compiled holds a validated model, and the evaluator through which every engine runs its rule.
package compiled

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"tggsolve/internal/guard"
	"tggsolve/internal/limits"
	"tggsolve/state/graph"
)

// maxWordRate is the largest exit rate that the engines hold in a word.
const maxWordRate = math.MaxInt32

// An Election is a validated model: a graph, its compiled rules, a rate law and
// the initial weights. It is immutable.
type Election struct {
	graph.Program
	Graph       graph.Graph
	RulesName   string
	Rate        graph.Rate
	TotalWeight uint32
	History     []graph.Step // the moves that lead to the initial state

	// The engines that hold rates in words multiply every rate by TimeScale, which then must make it an
	// integer of at most MaxExitRate. Under the kind [graph.General], they find a suitable scale as they run.
	TimeScale, MaxExitRate uint32

	// AcceptsSymbolicRates is set by the one engine that can solve for a parameter.
	AcceptsSymbolicRates bool

	kindBeforeHistory graph.Kind // [graph.General] if there is no history

	weights       []uint32    // nil if every weight is 1
	branchWeights []uint32    // by vertex of Tree; nil if every weight is 1
	leafRates     [][2]uint32 // by vertex of Tree: its rate into its parent, and the reverse; nil under a built-in law
}

// NewElection compiles rules for g. If weights is nil, every initial weight is 1.
// The election starts after the moves of history.
func NewElection(
	g graph.Graph, rules graph.RuleSet, rate graph.Rate, weights []uint32, history ...graph.Step,
) (e *Election, err error) {
	switch {
	case g == nil || g.Len() == 0:
		return nil, errors.New("the model's Graph is nil or has no vertices")
	case rules == nil:
		return nil, fmt.Errorf("the model's Rules is nil, and a %T has no default rule set", g)
	}
	defer guard.ConvertPanic(&err)
	program, err := rules.Compile(g)
	if err != nil {
		return nil, err
	}
	election := &Election{
		Program: program, Graph: g, RulesName: rules.GetName(), Rate: rate, TotalWeight: uint32(g.Len()),
		History: slices.Clone(history), TimeScale: 1, MaxExitRate: maxWordRate,
	}
	if err := election.checkProgram(); err != nil {
		return nil, fmt.Errorf("rule set %q: %w", election.RulesName, err)
	}
	if err := election.setWeights(weights); err != nil {
		return nil, err
	}
	if err := election.compileRateLaw(); err != nil {
		return nil, err
	}
	if len(history) > 0 { // what the program certifies holds for runs from its own initial state
		election.kindBeforeHistory, election.Kind = election.Kind, graph.General
		election.ComputeStateLowerBound = nil
	}
	return election, nil
}

func (e *Election) checkProgram() error {
	switch {
	case e.NewRule == nil:
		return errors.New("the program's NewRule is nil")
	case e.Kind > graph.LeafRemoval || e.Kind != graph.General && !e.HasDependencies():
		return fmt.Errorf("the program cannot have the kind %q", e.Kind)
	case e.Kind != graph.General && (e.Tree == nil || len(e.Tree.Order) != e.Graph.Len()):
		return fmt.Errorf("the program has the kind %q, but no Tree of %d vertices", e.Kind, e.Graph.Len())
	case e.Rate != graph.WeightRate && e.DefinesRates:
		return fmt.Errorf("it defines its own rates, so the rate %q does not apply", e.Rate)
	case !e.Rate.IsBuiltIn() && e.Transfer == nil:
		return fmt.Errorf("it transfers no weights, so the rate %q does not apply", e.Rate)
	}
	return nil
}

func (e *Election) setWeights(weights []uint32) error {
	if weights == nil {
		return nil
	}
	if len(weights) != e.Graph.Len() {
		return fmt.Errorf("the model has %d initial weights for %d vertices", len(weights), e.Graph.Len())
	}
	if v := slices.Index(weights, 0); v >= 0 {
		return fmt.Errorf("the initial weight of vertex %d is 0; expected a positive integer", v)
	}
	if slices.Max(weights) == 1 {
		return nil
	}
	if !e.AcceptsWeights {
		return fmt.Errorf("the rule set %q takes no initial weights", e.RulesName)
	}
	total := 0.0
	for _, weight := range weights {
		total += float64(weight)
	}
	const quantity = "the sum of the initial weights"
	if err := limits.Check(graph.Size, quantity, graph.ExactAmount, total, graph.MaxTotalWeight); err != nil {
		return err
	}
	e.weights = slices.Clone(weights)
	e.TotalWeight = uint32(total)
	if e.Kind != graph.General {
		e.branchWeights = slices.Clone(weights)
		for _, v := range slices.Backward(e.Tree.Order[1:]) {
			e.branchWeights[e.Tree.Parent[v]] += e.branchWeights[v]
		}
	}
	return nil
}

// TransfersWeights reports whether the rule is a [graph.WeightTransfer].
func (e *Election) TransfersWeights() bool { return e.Transfer != nil }

// HasWordRates reports whether TimeScale and MaxExitRate are known to suit every rate of the chain.
func (e *Election) HasWordRates() bool {
	return e.Kind != graph.General || e.Transfer != nil && e.Rate.IsBuiltIn()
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

// FindReceiver returns the neighbour that receives the weight of v, or [graph.None] if v is inactive.
// It requires [Election.HasDependencies], and ignores whether v itself is in survivors.
func (e *Election) FindReceiver(v int, survivors graph.Set) int {
	return e.Transfer.FindReceiver(v, survivors)
}

// FindReceiverSafely is FindReceiver for a function that may come from a user. It turns a panic into an error.
func (e *Election) FindReceiverSafely(v int, survivors graph.Set) (receiver int, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("rule set %q: %w (at vertex %d)", e.RulesName, err, v)
		}
	}()
	defer guard.ConvertPanic(&err)
	return e.FindReceiver(v, survivors), nil
}

// HasDependencies reports whether the rule is a [graph.WeightTransfer] that lists its dependencies.
// That holds under every kind but [graph.General].
func (e *Election) HasDependencies() bool {
	return e.Transfer != nil && e.Transfer.AppendDependencies != nil
}

// AppendDependencies appends the vertices other than v whose survival FindReceiver reads for v.
func (e *Election) AppendDependencies(dst []int32, v int) []int32 {
	return e.Transfer.AppendDependencies(dst, v)
}

// FormatOneLabel returns the label of a survivor as text.
func (e *Election) FormatOneLabel(label uint32) string {
	if e.FormatLabel != nil {
		return e.FormatLabel(label)
	}
	return strconv.FormatUint(uint64(label), 10)
}

// FormatLabels returns each label as text, with - for a removed vertex. A leader shows
// the total weight, or * if labels are not weights.
func (e *Election) FormatLabels(s graph.State) []string {
	labels := make([]string, len(s))
	hasLeader := e.FormatLabel != nil && len(s.ListSurvivors()) == 1
	for v, label := range s {
		switch {
		case label == 0:
			labels[v] = "-"
		case hasLeader:
			labels[v] = "*"
		default:
			labels[v] = e.FormatOneLabel(label)
		}
	}
	return labels
}

// FormatState lists the labels of the given vertices, as in "- 2 1".
func (e *Election) FormatState(s graph.State, order []int) string {
	var labels []string
	if e.FormatLabel != nil {
		labels = e.FormatLabels(s)
	}
	text := make([]byte, 0, 3*len(order))
	for _, v := range order {
		switch text = append(text, ' '); {
		case labels != nil:
			text = append(text, labels[v]...)
		case s.IsAlive(v): // a list of states writes millions of weights
			text = strconv.AppendUint(text, uint64(s[v]), 10)
		default:
			text = append(text, '-')
		}
	}
	return string(text[min(1, len(text)):])
}
