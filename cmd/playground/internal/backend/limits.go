package backend

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"

	"tggsolve/ctmc"
	"tggsolve/internal/limits"
	"tggsolve/state/graph"
	"tggsolve/state/graphio"
)

// MaxFileBytes is the limit on the size of a graph file.
const MaxFileBytes = 4 << 20

// These limits keep the page responsive, because it draws on the main thread.
const (
	maxVertices     = 500
	maxEdges        = 5000
	maxNameBytes    = 1000
	maxMoves        = 10_000 // of one state
	maxMessageBytes = 8 << 20
)

// The limits on one solve. WebAssembly has one thread and at most 4 GiB.
const (
	maxWork      = 4e9
	maxTrialWork = 1e7 // of an enumeration of unknown size, after the tree engine has refused
	maxStates    = 20_000_000
	memoryLimit  = 512 << 20
)

type limit struct {
	resource graph.Resource
	amount   float64
}

// commandLimits gives, for each limit of this page, the command's limit on the same quantity.
// Every other limit is the library's, and applies to the command too.
var commandLimits = map[limit]float64{
	{graph.FileSize, MaxFileBytes}:    graphio.MaxFileBytes,
	{graph.FileSize, maxMessageBytes}: math.Inf(1),
	{graph.Size, maxVertices}:         graph.MaxVertices,
	{graph.Size, maxEdges}:            graph.MaxEdges,
	{graph.Size, maxNameBytes}:        math.Inf(1),
	{graph.Size, maxMoves}:            math.Inf(1),
	{graph.Work, maxWork}:             3e11,
	{graph.States, maxStates}:         ctmc.DefaultMaxStates,
	{graph.Memory, memoryLimit}:       48 << 30, // on a machine of 64 GiB
}

func checkCount(quantity string, accuracy graph.Accuracy, count int, limit float64) error {
	return limits.Check(graph.Size, quantity, accuracy, float64(count), limit)
}

func checkSize(vertexCount, edgeCount int) error {
	return addCommandHint(cmp.Or(
		checkCount("the vertex count", graph.ExactAmount, vertexCount, maxVertices),
		checkCount("the edge count", graph.ExactAmount, edgeCount, maxEdges),
	))
}

// classifyLimit reports whether err is a limit of this page, and whether the job seems to be within the command's.
func classifyLimit(err error) (isPageLimit, isWithinCommand bool) {
	limitErr, isLimit := errors.AsType[*graph.LimitError](err)
	if !isLimit {
		return false, false
	}
	maxAmount, isPageLimit := commandLimits[limit{limitErr.Resource, limitErr.Limit}]
	if limitErr.Resource == graph.States && limitErr.Accuracy == graph.LowerBound {
		// A count is abandoned once it is far past the limit, and the true count is then often past any limit.
		maxAmount = 2 * maxStates
	}
	isExcessive := limitErr.Required != nil && limitErr.Required.Cmp(big.NewFloat(maxAmount)) > 0
	return isPageLimit, isPageLimit && !isExcessive
}

// explainLimit says that a limit is this page's, and refers to the command if that can do the same job.
func explainLimit(err error, hasEquivalentCommand bool) error {
	switch isPageLimit, isWithinCommand := classifyLimit(err); {
	case isWithinCommand && hasEquivalentCommand:
		return fmt.Errorf("%w of this page; the command tggsolve has higher limits", err)
	case isPageLimit:
		return fmt.Errorf("%w of this page", err)
	}
	return err
}

func addCommandHint(err error) error { return explainLimit(err, true) }
