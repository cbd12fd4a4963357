// Package parallel distributes numbered tasks among workers.
package parallel

import (
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// maxWorkersPerCore bounds a requested worker count, because each worker has its own tables.
const maxWorkersPerCore = 4

// ResolveWorkerCount returns the number of workers to run. A requestedCount of 0 means one for each core.
func ResolveWorkerCount(requestedCount int) int {
	coreCount := runtime.GOMAXPROCS(0)
	if requestedCount <= 0 {
		return coreCount
	}
	return min(requestedCount, maxWorkersPerCore*coreCount)
}

// RunTasks calls run for each task from 0 to taskCount−1, until one fails or ctx is cancelled.
// Calls with the same worker index never overlap.
func RunTasks(ctx context.Context, workerCount, taskCount int, run func(worker, task int) error) error {
	workerCount = min(workerCount, taskCount)
	if workerCount <= 1 {
		for task := range taskCount {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			if err := run(0, task); err != nil {
				return err
			}
		}
		return nil
	}
	var next atomic.Int64
	group, groupCtx := errgroup.WithContext(ctx)
	for worker := range workerCount {
		group.Go(func() error {
			for task := int(next.Add(1)) - 1; task < taskCount; task = int(next.Add(1)) - 1 {
				if groupCtx.Err() != nil {
					return context.Cause(groupCtx)
				}
				if err := run(worker, task); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// RunRanges is [RunTasks] over consecutive ranges of rangeLength indexes below count.
func RunRanges(ctx context.Context, workerCount, count, rangeLength int, run func(worker, lo, hi int) error) error {
	return RunTasks(ctx, workerCount, (count+rangeLength-1)/rangeLength, func(worker, task int) error {
		return run(worker, task*rangeLength, min(count, (task+1)*rangeLength))
	})
}

// LimitWorkerCount returns how many of workerCount are worth starting for operations of about a nanosecond.
func LimitWorkerCount(workerCount int, operations float64) int {
	const minOperationsPerWorker = 150_000
	return int(min(float64(workerCount), 1+operations/minOperationsPerWorker))
}
