package simulate

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"tggsolve/ctmc"
	"tggsolve/internal/parallel"
	"tggsolve/internal/work"
	"tggsolve/state/graph"
)

// maxBatchCount bounds the number of batches of runs. The batches depend only on the
// run count, so that floating-point sums do not depend on the worker count.
const maxBatchCount = 1 << 12

// A Sample is the outcome of many runs of the distributed algorithm.
type Sample struct {
	Runs         int64
	Wins         []int64 // by vertex
	NoLeader     int64
	MeanDuration float64
	MeanError    float64 // the standard error of MeanDuration; NaN for one run
}

// A worker runs elections and counts their outcomes.
type worker struct {
	simulator *simulator
	source    rand.PCG
	wins      []int64 // by vertex, and then the runs without a leader
	_         [cacheLineBytes]byte
}

// cacheLineBytes of padding keep the data of different workers in different cache lines.
const cacheLineBytes = 128

func newWorker(e *ctmc.Election) *worker {
	w := &worker{wins: makePadded[int64](e.Graph.Len() + 1)}
	w.simulator = newSimulator(e, rand.New(&w.source))
	return w
}

// makePadded returns a slice that is followed by unused memory, to prevent false sharing.
func makePadded[T any](length int) []T { return make([]T, length, length+cacheLineBytes/4) }

// startStream gives each run a random stream of its own.
func (w *worker) startStream(seed uint64, runIndex int) {
	w.source.Seed(seed, uint64(runIndex))
	w.source.Seed(w.source.Uint64(), w.source.Uint64()) // decorrelates consecutive seeds
}

// A sharedElection is the election that the workers run. A script's election
// stores every label that it has met, so it is replaced whenever those have become many.
type sharedElection struct {
	model   ctmc.Model
	mutex   sync.Mutex
	current *ctmc.Election
}

// replace returns the current election, after compiling a new one if that is still old.
func (s *sharedElection) replace(old *ctmc.Election) (_ *ctmc.Election, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.current == nil || s.current == old {
		s.current, err = s.model.Compile()
	}
	return s.current, err
}

// runBatch returns the sum of the durations of the runs from start to end−1, and of their squares.
func (w *worker) runBatch(
	ctx context.Context, shared *sharedElection, seed uint64, start, end int,
) (sum, squareSum float64, err error) {
	for runIndex := start; runIndex < end; runIndex++ {
		if current := w.simulator.election; current.DefinesRates && w.simulator.rule.IsExhausted() {
			renewed, err := shared.replace(current)
			if err != nil {
				return 0, 0, err
			}
			w.simulator = newSimulator(renewed, rand.New(&w.source))
		}
		w.startStream(seed, runIndex)
		leader, duration, err := w.simulator.runElection(ctx)
		if err != nil {
			return 0, 0, err
		}
		if leader == graph.None {
			leader = len(w.wins) - 1
		}
		w.wins[leader]++
		sum += duration
		squareSum += duration * duration
	}
	return sum, squareSum, nil
}

// Run simulates runCount elections. A runCount of 0 selects defaultRunCount, or fewer runs on
// a large graph. The seed determines the sample for any number of workers. A job that
// exceeds maxWork or maxWorkPerRun is rejected with a [*graph.LimitError].
func Run(ctx context.Context, m ctmc.Model, runCount int, seed uint64, options ctmc.Options) (*Sample, error) {
	if runCount < 0 {
		return nil, fmt.Errorf("run count %d is negative", runCount)
	}
	shared := &sharedElection{model: m}
	election, err := shared.replace(nil)
	if err != nil {
		return nil, err
	}
	workers := make([]*worker, parallel.ResolveWorkerCount(options.Workers))
	workers[0] = newWorker(election)
	runCount, err = workers[0].chooseRunCount(ctx, runCount)
	if err != nil {
		return nil, err
	}
	ctx, stopMonitor := work.StartMonitor(ctx, options.Monitor)
	defer stopMonitor()

	batchSize := 1 + runCount/maxBatchCount
	sums := make([]float64, (runCount+batchSize-1)/batchSize)
	squareSums := make([]float64, len(sums))
	var progressMutex sync.Mutex
	completedRuns := 0
	err = parallel.RunRanges(ctx, len(workers), runCount, batchSize, func(workerIndex, start, end int) (err error) {
		if workers[workerIndex] == nil {
			election, err := shared.replace(nil)
			if err != nil {
				return err
			}
			workers[workerIndex] = newWorker(election)
		}
		batch := start / batchSize
		sums[batch], squareSums[batch], err = workers[workerIndex].runBatch(ctx, shared, seed, start, end)
		progressMutex.Lock()
		defer progressMutex.Unlock()
		completedRuns += end - start
		work.ReportProgress(options.Progress, int64(completedRuns), int64(runCount))
		return err
	})
	if err != nil {
		return nil, err
	}
	sample := sumWins(workers, m.Graph.Len())
	sample.setDurations(runCount, floats.Sum(sums), floats.Sum(squareSums))
	return sample, nil
}

func sumWins(workers []*worker, vertexCount int) *Sample {
	total := make([]int64, vertexCount+1)
	for _, w := range workers {
		if w == nil {
			continue
		}
		for outcome, count := range w.wins {
			total[outcome] += count
		}
	}
	return &Sample{Wins: total[:vertexCount], NoLeader: total[vertexCount]}
}

func (s *Sample) setDurations(runCount int, sum, squareSum float64) {
	n := float64(runCount)
	s.Runs = int64(runCount)
	s.MeanDuration = sum / n
	s.MeanError = math.NaN()
	if runCount > 1 {
		variance := max(0, squareSum-n*s.MeanDuration*s.MeanDuration) / (n - 1)
		s.MeanError = stat.StdErr(math.Sqrt(variance), n)
	}
}
