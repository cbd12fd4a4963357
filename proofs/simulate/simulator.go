package simulate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"tggsolve/state/graph"
)

// contextCheckInterval is the number of evaluations of the rule between checks for cancellation.
const contextCheckInterval = 256

// A process is one vertex of the distributed algorithm.
type process struct {
	rate    float64 // 0 while the vertex is inactive
	variate float64 // of rate 1, for the next deadline of a relabelled vertex
	choice  int32   // of its move, if it has exactly one
	// hasSeveralMoves defers the choice of a move until the timer expires.
	hasSeveralMoves bool
	// isRelabelled holds from the move that relabels the vertex until the rule is evaluated there.
	isRelabelled bool
}

// A simulator keeps a timer for each active vertex, and removes the vertex whose timer
// expires first. A removal costs O(log n), plus an evaluation of the rule at each affected vertex.
type simulator struct {
	election *graph.Election
	rule     *graph.Evaluator
	random   *rand.Rand
	events   []Event // nil unless the run is traced

	now             float64
	evaluationCount int64 // in this run
	processes       []process
	timers          timerQueue
	affected        []int32

	// The initial state is kept, unless the rule has state of its own.
	keepsInitialState    bool
	initialWords         []uint64
	initialProcesses     []process
	initialSurvivorCount int
	_                    [cacheLineBytes]byte
}

func newSimulator(e *graph.Election, random *rand.Rand) *simulator {
	s := &simulator{
		election: e, random: random, keepsInitialState: e.NewDistributedRule == nil || len(e.History) > 0,
		processes: makePadded[process](e.Graph.Len()), timers: newTimerQueue(e.Graph.Len()),
		affected: makePadded[int32](0),
	}
	program := &e.Program
	if !s.keepsInitialState {
		program = new(e.NewDistributedRule(random))
	}
	s.rule = e.NewEvaluatorOf(program)
	return s
}

// runElection returns the leader, or [graph.None], and the time of the last removal.
func (s *simulator) runElection(ctx context.Context) (leader int, duration float64, err error) {
	err = s.reset(ctx)
	for err == nil && s.rule.SurvivorCount() > 1 && !s.timers.isEmpty() {
		err = s.removeNextVertex(ctx)
	}
	leader = graph.None
	if err == nil && s.rule.SurvivorCount() == 1 {
		for v := range s.rule.Survivors().All() {
			leader = v
		}
	}
	return leader, s.now, err
}

func (s *simulator) reset(ctx context.Context) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	s.now = 0
	s.evaluationCount = 0
	s.timers.clear()
	if s.initialWords != nil {
		s.rule.LoadWords(s.initialWords, s.initialSurvivorCount)
		copy(s.processes, s.initialProcesses)
		for v := range s.processes {
			if rate := s.processes[v].rate; rate != 0 {
				s.timers.add(int32(v), s.random.ExpFloat64()/rate)
			}
		}
		return nil
	}
	if err := s.rule.Reset(); err != nil {
		return err
	}
	clear(s.processes)
	for v := range s.rule.Survivors().All() {
		s.processes[v].isRelabelled = true
		if err := s.evaluateVertex(ctx, int32(v)); err != nil {
			return err
		}
	}
	if s.keepsInitialState {
		s.initialWords = append([]uint64(nil), s.rule.Words()...)
		s.initialProcesses = append([]process(nil), s.processes...)
		s.initialSurvivorCount = s.rule.SurvivorCount()
	}
	return nil
}

// removeNextVertex removes the vertex with the earliest deadline, and updates the timers of those that it affects.
func (s *simulator) removeNextVertex(ctx context.Context) (err error) {
	expired := s.timers.earliest()
	v := int(expired.vertex)
	s.now = expired.deadline
	s.timers.remove(expired.vertex)
	move := graph.Move{Choice: s.processes[v].choice}
	if s.processes[v].hasSeveralMoves {
		if move, err = s.chooseMove(v); err != nil {
			return err
		}
	}
	if s.events != nil {
		if err := s.recordEvent(v, Beaten, &move, false); err != nil {
			return err
		}
	}
	if err := s.rule.Apply(v, int(move.Choice)); err != nil || s.rule.SurvivorCount() == 1 {
		return err
	}
	for _, u := range s.rule.Relabelled() {
		p := &s.processes[u]
		if int(u) != v && !p.isRelabelled && p.rate != 0 {
			// The exponential distribution is memoryless, so a deadline may be sampled again at a new rate.
			p.variate = s.random.ExpFloat64()
		}
		p.isRelabelled = true
	}
	if s.affected, err = s.rule.AppendAffected(s.affected[:0], v); err != nil {
		return err
	}
	for _, u := range s.affected {
		if s.rule.IsAlive(int(u)) {
			if err := s.evaluateVertex(ctx, u); err != nil {
				return err
			}
		}
	}
	return nil
}

// chooseMove draws a move of v with probability proportional to its rate.
func (s *simulator) chooseMove(v int) (graph.Move, error) {
	moves, err := s.rule.ListMoves(v)
	if err != nil || len(moves) == 0 {
		return graph.Move{}, cmp.Or(err, s.rule.NewRuleError(v, errors.New("an active vertex has lost its moves")))
	}
	threshold := s.random.Float64() * s.processes[v].rate
	for _, move := range moves {
		if threshold -= move.Rate.Float64(); threshold < 0 {
			return move, nil
		}
	}
	return moves[len(moves)-1], nil
}

// evaluateVertex evaluates the rule at the survivor v, and starts, restarts or stops its timer.
func (s *simulator) evaluateVertex(ctx context.Context, v int32) error {
	s.evaluationCount++
	if s.evaluationCount%contextCheckInterval == 0 {
		if err := cmp.Or(context.Cause(ctx), checkWorkPerRun(s.evaluationCount/evaluationsPerRemoval)); err != nil {
			return err
		}
	}
	moves, err := s.rule.ListMoves(int(v))
	p := &s.processes[v]
	if err != nil || len(moves) == 0 && p.rate == 0 && (s.events == nil || !p.isRelabelled) {
		p.isRelabelled = false
		return err
	}
	previous := *p
	*p = process{hasSeveralMoves: len(moves) > 1}
	for i := range moves {
		p.rate += moves[i].Rate.Float64()
		p.choice = moves[i].Choice
	}
	switch {
	case len(moves) > 0 && (p.rate < minRate || p.rate > 1/minRate):
		return s.rule.NewRuleError(int(v), fmt.Errorf("the simulator needs rates between %g and %g", minRate, 1/minRate))
	case p.rate == 0 && previous.rate != 0:
		s.timers.remove(v)
	case p.rate != 0 && previous.rate == 0:
		s.timers.add(v, s.now+s.random.ExpFloat64()/p.rate)
	case p.rate != 0 && previous.isRelabelled:
		s.timers.update(v, s.now+previous.variate/p.rate)
	case p.rate != previous.rate:
		s.timers.update(v, s.now+s.random.ExpFloat64()/p.rate)
	}
	hasSameActivity := (p.rate == 0) == (previous.rate == 0)
	switch {
	case s.events == nil || hasSameActivity && !previous.isRelabelled:
		return nil
	case p.rate == 0:
		return s.recordEvent(int(v), Neutral, nil, hasSameActivity)
	case len(moves) > 1:
		return s.recordEvent(int(v), Active, nil, hasSameActivity)
	}
	return s.recordEvent(int(v), Active, &moves[0], hasSameActivity)
}
