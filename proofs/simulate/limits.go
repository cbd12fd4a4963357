package simulate

import (
	"context"

	"tggsolve/ctmc"
	"tggsolve/internal/limits"
	"tggsolve/state/graph"
)

// Work is measured in removals under a built-in rule that transfers weights, so one run on n vertices costs n.
const (
	// maxWork is the limit on the work of all runs together.
	maxWork = 100_000_000_000
	// maxWorkPerRun is the limit on the work of one run. Only a rule that reads far can exceed it.
	maxWorkPerRun = 1_000_000_000
	// defaultRunCount is the default number of runs on a graph of up to 200 vertices.
	defaultRunCount = 100_000

	defaultWork = 200 * defaultRunCount
	// One such removal takes about as long as a scan of scanStepsPerRemoval vertices
	// and edges, or as evaluationsPerRemoval evaluations of another rule.
	scanStepsPerRemoval, evaluationsPerRemoval = 32, 2
	// minRate and its reciprocal keep the squares of the durations within float64.
	minRate = 1e-100
)

// estimateWorkPerRun returns what is known before a run.
func estimateWorkPerRun(e *ctmc.Election) int64 {
	vertexCount := int64(e.Graph.Len())
	switch {
	case e.ScansGraph:
		return vertexCount * max(1, (vertexCount+int64(e.Graph.CountEdges()))/scanStepsPerRemoval)
	case e.AppendAffected == nil && e.NewDistributedRule == nil: // each removal affects every survivor
		return vertexCount * max(1, vertexCount/2/evaluationsPerRemoval)
	}
	return vertexCount
}

func checkWorkPerRun(work int64) error {
	return limits.Check(graph.Work, "the work of one simulated run", graph.Estimate, float64(work), maxWorkPerRun)
}

// estimateHubWork covers what a count of a script's calls omits. The vertex of the highest
// degree is evaluated after each neighbour's removal, and each call lists its neighbours.
func estimateHubWork(g graph.Graph) int64 {
	const neighborsPerRemoval = 4
	var neighbors []int32
	var maxDegree int64
	for v := range g.Len() {
		neighbors = g.AppendNeighbors(neighbors[:0], v)
		maxDegree = max(maxDegree, int64(len(neighbors)))
	}
	return maxDegree * maxDegree / neighborsPerRemoval
}

// chooseRunCount replaces a requestedCount of 0 by the default, and checks the limits.
// What a script reads is known only as it runs, so its work is that of a trial run.
func (w *worker) chooseRunCount(ctx context.Context, requestedCount int) (int, error) {
	e := w.simulator.election
	work := estimateWorkPerRun(e)
	if err := checkWorkPerRun(work); err != nil {
		return 0, err
	}
	if e.DefinesRates && requestedCount != 1 {
		w.startStream(0, 0)
		if _, _, err := w.simulator.runElection(ctx); err != nil {
			return 0, err
		}
		work = max(work, w.simulator.evaluationCount/evaluationsPerRemoval, estimateHubWork(e.Graph))
	}
	if maxRunCount := maxWork / work; int64(requestedCount) > maxRunCount {
		return 0, &graph.LimitError{
			Resource: graph.Size, Quantity: "the run count on this graph", Limit: float64(maxRunCount),
		}
	}
	if requestedCount == 0 {
		return int(max(1, min(defaultRunCount, defaultWork/work))), nil
	}
	return requestedCount, nil
}
