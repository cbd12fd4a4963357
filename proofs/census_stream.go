package proofs

import (
	"bufio"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"sync"

	"tggsolve/ctmc"
	"tggsolve/internal/parallel"
	"tggsolve/internal/text"
	"tggsolve/internal/work"
	"tggsolve/state/graph"
	"tggsolve/state/graphio"
)

const (
	// streamBatchLength is the number of graphs that a worker takes while it holds the lock.
	streamBatchLength = 32
	// maxStreamLineBytes holds a graph of about 3,500 vertices.
	maxStreamLineBytes = 1 << 20
)

type streamLine struct {
	text   string
	number int
}

// A streamReader distributes the graphs of one shard: graph k belongs to shard k mod Count + 1.
type streamReader struct {
	name    string
	shard   Shard
	options ctmc.Options

	mutex      sync.Mutex
	scanner    *bufio.Scanner
	digest     hash.Hash
	lineCount  int
	graphCount int64
	firstErr   *graph.SyntaxError
}

func solveStreamGraphs(
	ctx context.Context, plan CensusPlan, solvers []graphSolver, options ctmc.Options,
) (*GraphStream, error) {
	if plan.Stream.Reader == nil || plan.MaxSize != 0 {
		return nil, fmt.Errorf("a census of a graph stream needs a Reader that is not nil, and MaxSize 0; "+
			"Reader is %T, and MaxSize is %d", plan.Stream.Reader, plan.MaxSize)
	}
	stream := &streamReader{
		name: plan.Stream.Name, shard: plan.Shard, options: options,
		scanner: text.NewLineScanner(plan.Stream.Reader, maxStreamLineBytes), digest: sha256.New(),
	}
	err := parallel.RunTasks(ctx, len(solvers), len(solvers), func(_, workerIndex int) error {
		stream.solveBatches(ctx, solvers[workerIndex])
		return context.Cause(ctx)
	})
	switch {
	case err != nil:
		return nil, err
	case stream.firstErr != nil:
		return nil, stream.firstErr
	case stream.graphCount == 0:
		return nil, &graph.SyntaxError{File: stream.name, Err: errors.New("the file has no graphs")}
	}
	return &GraphStream{Name: stream.name, SHA256: fmt.Sprintf("%x", stream.digest.Sum(nil))}, nil
}

// solveBatches runs until the stream ends or has an error. Every worker finishes
// its batch, so the error that remains is the first in the file.
func (s *streamReader) solveBatches(ctx context.Context, solveGraph graphSolver) {
	for batch := s.readBatch(ctx, nil); len(batch) > 0; batch = s.readBatch(ctx, batch[:0]) {
		for _, line := range batch {
			g, err := graphio.ParseGraph6(line.text)
			if err == nil {
				err = solveGraph(ctx, g)
			}
			if err != nil {
				s.mutex.Lock()
				s.recordError(line.number, err)
				s.mutex.Unlock()
				return
			}
		}
	}
}

func (s *streamReader) recordError(lineNumber int, err error) {
	if s.firstErr == nil || lineNumber < s.firstErr.Line {
		s.firstErr = &graph.SyntaxError{File: s.name, Line: lineNumber, Err: err}
	}
}

// readBatch appends the shard's next graphs to batch.
func (s *streamReader) readBatch(ctx context.Context, batch []streamLine) []streamLine {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	work.ReportProgress(s.options.Progress, s.graphCount, 0)
	for len(batch) < streamBatchLength && s.firstErr == nil && ctx.Err() == nil && s.scanner.Scan() {
		s.lineCount++
		encoded := graphio.TrimGraph6(s.scanner.Text())
		if encoded == "" {
			continue
		}
		s.digest.Write([]byte(encoded + "\n"))
		if s.graphCount%int64(s.shard.Count) == int64(s.shard.Index-1) {
			batch = append(batch, streamLine{text: encoded, number: s.lineCount})
		}
		s.graphCount++
	}
	err := s.scanner.Err()
	if errors.Is(err, bufio.ErrTooLong) {
		err = &graph.LimitError{Resource: graph.FileSize, Quantity: "the line length", Limit: maxStreamLineBytes}
	}
	if err != nil {
		s.recordError(s.lineCount+1, err)
	}
	return batch
}
