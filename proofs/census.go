package proofs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/big"
	"slices"

	"tggsolve/ctmc"
	"tggsolve/internal/limits"
	"tggsolve/internal/parallel"
	"tggsolve/state"
	"tggsolve/state/chordal"
	"tggsolve/state/graph"
	"tggsolve/state/graphio"
	"tggsolve/state/polyominoid"
	"tggsolve/state/script"
)

const (
	// MaxCensusSize is the limit on the vertex count of generated graphs. On the triangular
	// lattice each size has about five times as many as the last, and this one has over 10^12.
	MaxCensusSize = 20
	// maxWitnessCount is the number of non-uniform graphs that a census keeps for each size.
	maxWitnessCount = 5
	// UnknownCount stands for a count that a census file of an earlier version does not hold.
	UnknownCount = -1
)

// A CensusPlan says which graphs to solve, and under which rules. The graphs are those
// of Stream if that is set, and otherwise all on Lattice with up to MaxSize vertices.
type CensusPlan struct {
	MaxSize int
	Partial bool // also generate the graphs that are not induced
	Lattice graphio.Lattice
	Stream  *GraphStream

	// Rules defaults to completed, to polyominoid on the square lattice, and to chordal for a stream.
	Rules graph.RuleSet
	Rate  graph.Rate
	Shard Shard

	// Parameters are the values that Rate was parsed with. Under a script they default to the script's own.
	Parameters []script.Parameter
	// Coords is the system in which a script sees the points of a TGG, and in whose order it numbers them.
	Coords state.Coords
}

// A GraphStream is a file in graph6 or sparse6 format, with one graph on each line.
type GraphStream struct {
	Name   string
	Reader io.Reader // nil in a result
	SHA256 string    // set in a result, so that shards of different streams do not merge
}

// A Shard is part Index of Count, counting from 1. The zero value is the whole census.
type Shard struct{ Index, Count int }

// String returns the shard as in "3/64".
func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// A Census is the result of solving every graph of a plan exactly. For a stream,
// MaxSize is the largest vertex count that occurred.
type Census struct {
	CensusPlan
	Sizes []SizeSummary // from 1 vertex up
}

// A SizeSummary is the census of the graphs of one size.
type SizeSummary struct {
	Graphs, NonUniform int64
	Deadlocks          int64 // the graphs on which the election can end without a leader, or [UnknownCount]
	// Disconnections counts the graphs whose survivors can be disconnected, and Renumbered those that were solved
	// in several numberings. Each is [UnknownCount] unless the rules are a script.
	Disconnections, Renumbered int64

	Deviation *big.Rat      // the largest distance of a probability from 1/n
	Witnesses []CensusGraph // the non-uniform graphs that have the fewest edges

	// DeviationWitness attains Deviation, with the fewest edges. Its Graph is nil if every
	// graph is uniform, or if the deviation comes from a census file of version 1.
	DeviationWitness CensusGraph
}

// IsUniform reports whether the election is uniform on every graph.
func (c *Census) IsUniform() bool {
	return !slices.ContainsFunc(c.Sizes, func(summary SizeSummary) bool { return summary.NonUniform > 0 })
}

// applyDefaults returns p with its rules and shard set, or an error if it is invalid.
func (p CensusPlan) applyDefaults() (CensusPlan, error) {
	p.Shard = cmp.Or(p.Shard, Shard{Index: 1, Count: 1})
	switch {
	case p.Rules != nil:
	case p.Stream != nil:
		p.Rules = chordal.UniformRules()
	case p.Lattice == graphio.Square:
		p.Rules = polyominoid.Rules()
	default:
		p.Rules = state.Completed()
	}
	if scripted, ok := p.Rules.(*script.RuleSet); ok {
		p.Parameters = scripted.Parameters()
	}
	if findScript(p.Rules) == "" || p.Stream != nil || p.Lattice != graphio.Triangular {
		p.Coords = state.Axial // nothing else depends on them
	}
	switch {
	case p.Coords > state.Offset:
		return p, fmt.Errorf("the census has the invalid coordinates %v", p.Coords)
	case p.Shard.Index < 1 || p.Shard.Index > p.Shard.Count:
		return p, fmt.Errorf("shard %v does not exist: shards are numbered from 1 to their count", p.Shard)
	case p.Lattice > graphio.Square:
		return p, fmt.Errorf("the census has the invalid lattice %v", p.Lattice)
	case p.Stream != nil && (p.Partial || p.Lattice != graphio.Triangular):
		return p, errors.New("the fields Partial and Lattice do not apply to a census of a graph stream")
	case p.Stream != nil:
		return p, nil
	case p.MaxSize < 1:
		return p, fmt.Errorf("the census size is %d; expected at least 1", p.MaxSize)
	}
	return p, limits.Check(graph.Size, "the census size", graph.ExactAmount, float64(p.MaxSize), MaxCensusSize)
}

func newCensus(plan CensusPlan) *Census {
	c := &Census{CensusPlan: plan}
	c.growTo(plan.MaxSize)
	return c
}

// growTo adds empty summaries up to maxSize.
func (c *Census) growTo(maxSize int) {
	for len(c.Sizes) < maxSize {
		summary := SizeSummary{Deviation: new(big.Rat)}
		if findScript(c.Rules) == "" {
			summary.Disconnections, summary.Renumbered = UnknownCount, UnknownCount
		}
		c.Sizes = append(c.Sizes, summary)
	}
	c.MaxSize = len(c.Sizes)
}

// RunCensus solves every graph of the plan exactly. Its memory does not grow with the number of graphs.
func RunCensus(ctx context.Context, plan CensusPlan, options ctmc.Options) (*Census, error) {
	censuses, err := RunCensuses(ctx, []CensusPlan{plan}, options)
	if err != nil {
		return nil, err
	}
	return censuses[0], nil
}

// RunCensuses is [RunCensus] for plans that differ only in Rules, Rate and Parameters.
// It generates or reads each graph once.
func RunCensuses(ctx context.Context, plans []CensusPlan, options ctmc.Options) ([]*Census, error) {
	plans, err := preparePlans(plans)
	if err != nil {
		return nil, err
	}
	workers := make([]*censusWorker, parallel.ResolveWorkerCount(options.Workers))
	solvers := make([]graphSolver, len(workers))
	for i := range workers {
		workers[i] = newCensusWorker(plans, options)
		solvers[i] = workers[i].solveGraph
	}
	stream, err := solveGraphs(ctx, plans[0], solvers, options)
	if err != nil {
		return nil, err
	}
	for _, c := range workers[0].censuses {
		c.Stream = stream
	}
	for _, worker := range workers[1:] {
		for i, c := range worker.censuses {
			workers[0].censuses[i].addCensus(c)
		}
	}
	return workers[0].censuses, nil
}

// preparePlans returns a copy of plans with their defaults. They must be plans of the same graphs.
func preparePlans(plans []CensusPlan) ([]CensusPlan, error) {
	if len(plans) == 0 {
		return nil, errors.New("the list of census plans is empty")
	}
	plans = slices.Clone(plans)
	for i := range plans {
		var err error
		plans[i], err = plans[i].applyDefaults()
		if err != nil {
			return nil, err
		}
		plan, first := plans[i], plans[0]
		if plan.MaxSize != first.MaxSize || plan.Partial != first.Partial || plan.Lattice != first.Lattice ||
			plan.Stream != first.Stream || plan.Shard != first.Shard {
			return nil, fmt.Errorf("census plan %d differs from plan 0 in more than Rules and Rate", i)
		}
	}
	return plans, nil
}

// A graphSolver solves one graph of a census, and records the result. One goroutine calls it.
type graphSolver = func(ctx context.Context, g graph.Graph) error

// solveGraphs gives each graph of the plan to one of the solvers, which run in parallel.
// If the plan has a stream, it returns that stream as a result describes it.
func solveGraphs(
	ctx context.Context, plan CensusPlan, solvers []graphSolver, options ctmc.Options,
) (*GraphStream, error) {
	if plan.Stream != nil {
		return solveStreamGraphs(ctx, plan, solvers, options)
	}
	return nil, solveLatticeGraphs(ctx, plan, solvers, options)
}

func (c *Census) addCensus(other *Census) {
	c.growTo(len(other.Sizes))
	for i, added := range other.Sizes {
		summary := &c.Sizes[i]
		summary.Graphs += added.Graphs
		summary.NonUniform += added.NonUniform
		summary.Deadlocks = addCounts(summary.Deadlocks, added.Deadlocks)
		summary.Disconnections = addCounts(summary.Disconnections, added.Disconnections)
		summary.Renumbered = addCounts(summary.Renumbered, added.Renumbered)
		summary.addDeviation(added.Deviation, added.DeviationWitness)
		for _, witness := range added.Witnesses {
			summary.addWitness(witness)
		}
	}
}

func addCounts(a, b int64) int64 {
	if a == UnknownCount || b == UnknownCount {
		return UnknownCount
	}
	return a + b
}

func (s *SizeSummary) addWitness(witness CensusGraph) {
	index, isListed := slices.BinarySearchFunc(s.Witnesses, witness, compareWitnesses)
	if index < maxWitnessCount && !isListed {
		s.Witnesses = slices.Insert(s.Witnesses, index, witness)
		s.Witnesses = s.Witnesses[:min(len(s.Witnesses), maxWitnessCount)]
	}
}

// addDeviation breaks ties by the order of witnesses, so that the result does not depend on the workers or shards.
func (s *SizeSummary) addDeviation(deviation *big.Rat, witness CensusGraph) {
	order := deviation.Cmp(s.Deviation)
	winsTie := order == 0 && witness.Graph != nil &&
		(s.DeviationWitness.Graph == nil || compareWitnesses(witness, s.DeviationWitness) < 0)
	if order > 0 || winsTie {
		s.Deviation.Set(deviation)
		s.DeviationWitness = witness
	}
}
