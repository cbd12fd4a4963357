package proofs

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"tggsolve/ctmc"
	"tggsolve/internal/parallel"
	"tggsolve/internal/work"
	"tggsolve/state"
	"tggsolve/state/graph"
	"tggsolve/state/graphio"
)

// VisitGraphs visits every TGG of up to maxSize vertices, once up to translation, until
// visit returns an error. The graphs are induced unless includesNonInduced is set.
func VisitGraphs(maxSize int, includesNonInduced bool, visit func(*state.Graph) error) error {
	if visit == nil {
		return errors.New("the function visit is nil")
	}
	visitTGG := func(g graph.Graph) error { return visit(g.(*state.Graph)) }
	return visitPointSets(maxSize, state.AllDirections, func(points []state.Point) (bool, error) {
		return true, visitGraphsOn(points, graphio.Triangular, includesNonInduced, visitTGG)
	})
}

// chooseTaskSize returns the size of the point sets that divide a census into tasks.
//
// Each point set up to that size is a task, and one of exactly that size includes all the
// sets that extend it. Task k belongs to shard k mod Count + 1. Stored shards depend on this.
func chooseTaskSize(maxSize int) int {
	const minSubtreeDepth, maxTaskSize = 2, 9
	return min(max(1, maxSize-minSubtreeDepth), maxTaskSize)
}

// solveLatticeGraphs has every worker enumerate the tasks, and solve those that it claims.
func solveLatticeGraphs(ctx context.Context, plan CensusPlan, solvers []graphSolver, options ctmc.Options) error {
	taskSize := chooseTaskSize(plan.MaxSize)
	directions := listDirections(plan.Lattice)
	var taskCount int64
	err := visitPointSets(taskSize, directions, func([]state.Point) (bool, error) {
		taskCount++
		return true, nil
	})
	if err != nil {
		return err
	}
	var claimCount atomic.Int64
	shardCount := int64(plan.Shard.Count)
	claimTask := func() int64 { // the minimum prevents overflow, and changes no task that exists
		return (claimCount.Add(1)-1)*min(shardCount, taskCount) + min(int64(plan.Shard.Index-1), taskCount)
	}
	var progressMutex sync.Mutex
	var startedCount int64
	reportProgress := func() {
		progressMutex.Lock()
		defer progressMutex.Unlock()
		work.ReportProgress(options.Progress, startedCount, 1+taskCount/shardCount)
		startedCount++
	}
	// An error on one graph ends the other workers too.
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	return parallel.RunTasks(ctx, len(solvers), len(solvers), func(_, workerIndex int) error {
		solveGraph := func(g graph.Graph) error {
			err := solvers[workerIndex](ctx, g)
			if err != nil {
				cancel(graphio.Input{Graph: g}.LabelError(err))
				return context.Cause(ctx)
			}
			return nil
		}
		task := int64(-1)
		claimedTask := claimTask()
		return visitPointSets(plan.MaxSize, directions, func(points []state.Point) (bool, error) {
			if len(points) <= taskSize {
				task++
				if task != claimedTask {
					return len(points) < taskSize, nil
				}
				claimedTask = claimTask()
				reportProgress()
			}
			return true, visitGraphsOn(points, plan.Lattice, plan.Partial, solveGraph)
		})
	})
}
