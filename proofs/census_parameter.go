package proofs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"tggsolve/ctmc"
	"tggsolve/internal/parallel"
	"tggsolve/solve/parametric"
	"tggsolve/state/graph"
)

// A ParameterCensus gives the values of a symbolic parameter at which the election is uniform on every graph of a plan.
type ParameterCensus struct {
	CensusPlan
	Sizes []ParameterSummary // from 1 vertex up
}

// A ParameterSummary is the part of a [ParameterCensus] that belongs to one size.
type ParameterSummary struct {
	Graphs int64
	// Renumbered counts the graphs that were solved in several numberings, as in a [SizeSummary].
	Renumbered int64
	// UniformAt holds the values that are uniform on every graph of this size or a smaller one.
	UniformAt parametric.Set
	// Exclusions are graphs of this size, each of which excludes values that the ones before it had left.
	Exclusions []Exclusion
}

// An Exclusion is a graph with the values at which the election on it is uniform.
type Exclusion struct {
	Graph     CensusGraph
	UniformAt parametric.Set
}

// RunParameterCensuses is [RunCensuses] for plans whose script or rate law has a symbolic parameter.
// Such a census has no shards.
func RunParameterCensuses(ctx context.Context, plans []CensusPlan, options ctmc.Options) ([]*ParameterCensus, error) {
	plans, err := preparePlans(plans)
	if err != nil {
		return nil, err
	}
	if plans[0].Shard.Count > 1 {
		return nil, fmt.Errorf("a census of a parameter cannot be divided into %d shards", plans[0].Shard.Count)
	}
	collector := parameterCollector{options: parametric.Options{Options: options}}
	collector.options.Workers = 1
	collector.options.Progress = nil
	for _, plan := range plans {
		collector.censuses = append(collector.censuses, &ParameterCensus{CensusPlan: plan})
	}
	solvers := slices.Repeat([]graphSolver{collector.solveGraph}, parallel.ResolveWorkerCount(options.Workers))
	stream, err := solveGraphs(ctx, plans[0], solvers, options)
	if err != nil {
		return nil, err
	}
	for _, c := range collector.censuses {
		c.Stream = stream
		c.MaxSize = len(c.Sizes)
		c.intersectSizes()
	}
	return collector.censuses, nil
}

// A parameterCollector serves every worker. Until the census ends, the exclusions of a size hold one graph
// for each distinct set of values: the first in the order of witnesses, whichever worker solved it.
type parameterCollector struct {
	options  parametric.Options
	mutex    sync.Mutex
	censuses []*ParameterCensus
}

func (p *parameterCollector) solveGraph(ctx context.Context, g graph.Graph) error {
	solveModel := func(model ctmc.Model) (parametric.Set, error) {
		result, err := parametric.Solve(ctx, model, p.options)
		if errors.Is(err, parametric.ErrEmptyDomain) { // the graph excludes every value
			return parametric.Set{}, nil
		}
		if err != nil {
			return parametric.Set{}, err
		}
		return result.UniformAt, nil
	}
	for _, c := range p.censuses {
		sets, err := solveNumberings(nil, &c.CensusPlan, g, solveModel)
		if err != nil {
			return err
		}
		p.mutex.Lock()
		c.addGraph(g.Len(), sets)
		p.mutex.Unlock()
	}
	return nil
}

func (c *ParameterCensus) addGraph(size int, sets []numberedResult[parametric.Set]) {
	for len(c.Sizes) < size {
		c.Sizes = append(c.Sizes, ParameterSummary{})
	}
	summary := &c.Sizes[size-1]
	summary.Graphs++
	incrementIf(len(sets) > 1, &summary.Renumbered)
	for i, set := range sets {
		isSameSet := func(other parametric.Set) bool { return other.IsSubset(set.result) && set.result.IsSubset(other) }
		if i > 0 && isSameSet(sets[0].result) { // the graph's own numbering is the one that users recognise
			continue
		}
		added := Exclusion{Graph: set.witness, UniformAt: set.result}
		index := slices.IndexFunc(summary.Exclusions, func(e Exclusion) bool { return isSameSet(e.UniformAt) })
		if index < 0 {
			summary.Exclusions = append(summary.Exclusions, added)
		} else if compareWitnesses(added.Graph, summary.Exclusions[index].Graph) < 0 {
			summary.Exclusions[index] = added
		}
	}
}

// intersectSizes sets each UniformAt, and drops the graphs that exclude nothing new.
func (c *ParameterCensus) intersectSizes() {
	common := parametric.NewFullSet()
	for i := range c.Sizes {
		summary := &c.Sizes[i]
		candidates := summary.Exclusions
		slices.SortFunc(candidates, func(a, b Exclusion) int { return compareWitnesses(a.Graph, b.Graph) })
		summary.Exclusions = nil
		for _, candidate := range candidates {
			if !common.IsSubset(candidate.UniformAt) {
				summary.Exclusions = append(summary.Exclusions, candidate)
				common = common.Intersect(candidate.UniformAt)
			}
		}
		summary.UniformAt = common
	}
}
