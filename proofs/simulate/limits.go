package simulate

import "tggsolve/state/graph"

// Work is measured in removals under a [graph.LocalRule], so one run on n vertices costs n.
const (
	// MaxWork is the limit on the work of all runs together.
	MaxWork = 100_000_000_000
	// MaxWorkPerRun is the limit on the work of one run. Only a [graph.GlobalRule] can exceed it.
	MaxWorkPerRun = 1_000_000_000
	// MaxDependencies is the limit on the sum, over all vertices, of the number of vertices that its rule reads.
	MaxDependencies = 2 * graph.MaxEdges
	// DefaultRunCount is the default number of runs on a graph of up to 200 vertices.
	DefaultRunCount = 100_000

	defaultWork = 200 * DefaultRunCount
	// scanStepsPerRemoval is the number of vertices and edges that a global
	// rule scans in about the time of one removal under a local rule.
	scanStepsPerRemoval = 32
)

// estimateWorkPerRun charges each removal under a global rule for a scan of the whole graph.
func estimateWorkPerRun(e *graph.Election) int64 {
	vertexCount := int64(e.Graph.Len())
	if e.Global == nil {
		return vertexCount
	}
	return vertexCount * max(1, (vertexCount+int64(e.Graph.CountEdges()))/scanStepsPerRemoval)
}

func chooseRunCount(e *graph.Election) int {
	return int(max(1, min(DefaultRunCount, defaultWork/estimateWorkPerRun(e))))
}

func checkWorkLimits(e *graph.Election, runCount int) error {
	work := estimateWorkPerRun(e)
	err := graph.CheckLimit(graph.Work, "the work of one simulated run", graph.Estimate, float64(work), MaxWorkPerRun)
	if err != nil {
		return err
	}
	maxRunCount := float64(MaxWork / work)
	if float64(runCount) > maxRunCount {
		return &graph.LimitError{Resource: graph.Size, Quantity: "the run count on this graph", Limit: maxRunCount}
	}
	return nil
}
