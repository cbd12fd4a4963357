package simulate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"tggsolve/ctmc"
	"tggsolve/internal/compiled"
	"tggsolve/state/graph"
)

// contextCheckInterval is the number of evaluations of the rule between checks for cancellation.
const contextCheckInterval = 256

// A process is one vertex of the distributed algorithm.
type process struct {
	rate float64 // 0 while the vertex is inactive
	// choice is that of the vertex's move, or severalMoves. From a relabelling of
	// an active vertex until the rule is evaluated there, it is an index of a variate.
	choice int32
	// evaluatedAt is the survivor count at the last evaluation of the rule, or relabelled.
	evaluatedAt int32
}

// severalMoves defers the choice of a move until the timer expires.
const severalMoves, relabelled = math.MinInt32, -1

// A simulator keeps a timer for each active vertex, and removes the vertex whose timer
// expires first. A removal costs O(log n) amortised, plus an evaluation of the rule at each affected vertex.
type simulator struct {
	ctx      context.Context
	election *ctmc.Election
	rule     *compiled.Evaluator
	random   *rand.Rand
	events   []Event // nil unless the run is traced

	origin          float64 // the time from which now and the deadlines count
	now             float64
	evaluationCount int64 // in this run
	processes       []process
	timers          timerQueue
	affected        []int32
	variates        []float64 // exponential, of rate 1

	// The initial state is kept, unless the rule has state of its own.
	keepsInitialState    bool
	initialWords         []uint64
	initialProcesses     []process
	initialSurvivorCount int
	_                    [cacheLineBytes]byte
}

func newSimulator(e *ctmc.Election, random *rand.Rand) *simulator {
	s := &simulator{
		election: e, random: random, keepsInitialState: e.NewDistributedRule == nil || len(e.History) > 0,
		processes: makePadded[process](e.Graph.Len()), timers: newTimerQueue(e.Graph.Len()),
		affected: makePadded[int32](0), variates: makePadded[float64](0),
	}
	program := &e.Program
	if !s.keepsInitialState {
		program = new(e.NewDistributedRule(random))
	}
	s.rule = e.NewEvaluatorOf(program)
	s.rule.SkipHash()
	s.rule.SetMeter(func(float64) error { return context.Cause(s.ctx) })
	return s
}

// runElection returns the leader, or [graph.None], and the time of the last removal.
func (s *simulator) runElection(ctx context.Context) (leader int, duration float64, err error) {
	s.ctx = ctx
	err = s.rule.Guard(func() error {
		err := s.reset()
		for err == nil && s.rule.SurvivorCount() > 1 {
			v, deadline, isExpired := s.timers.expire()
			if !isExpired {
				break
			}
			s.now = deadline
			err = s.removeVertex(int(v))
		}
		return err
	})
	leader = graph.None
	if err == nil && s.rule.SurvivorCount() == 1 {
		for v := range s.rule.Survivors().All() {
			leader = v
		}
	}
	return leader, s.origin + s.now, err
}

func (s *simulator) reset() error {
	if s.ctx.Err() != nil {
		return context.Cause(s.ctx)
	}
	s.origin = 0
	s.now = 0
	s.evaluationCount = 0
	s.timers.clear()
	if s.initialWords != nil {
		s.rule.LoadWords(s.initialWords, s.initialSurvivorCount)
		copy(s.processes, s.initialProcesses)
		for v := range s.processes {
			if rate := s.processes[v].rate; rate != 0 {
				s.timers.start(int32(v), s.random.ExpFloat64()/rate)
			}
		}
		return nil
	}
	if err := s.rule.Reset(); err != nil {
		return err
	}
	clear(s.processes)
	s.affected = s.affected[:0]
	for v := range s.rule.Survivors().All() {
		s.processes[v].evaluatedAt = relabelled
		s.affected = append(s.affected, int32(v))
	}
	if err := s.evaluateAffected(); err != nil {
		return err
	}
	if s.keepsInitialState {
		s.initialWords = append([]uint64(nil), s.rule.Words()...)
		s.initialProcesses = append([]process(nil), s.processes...)
		s.initialSurvivorCount = s.rule.SurvivorCount()
	}
	return nil
}

// removeVertex makes a move of v, and updates the timers of the vertices that it affects.
func (s *simulator) removeVertex(v int) (err error) {
	move := graph.Move{Choice: s.processes[v].choice}
	if move.Choice == severalMoves {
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
	s.variates = s.variates[:0]
	for _, u := range s.rule.Relabelled() {
		p := &s.processes[u]
		if int(u) != v && p.evaluatedAt != relabelled && p.rate != 0 {
			// The exponential distribution is memoryless, so a deadline may be sampled again at a new rate.
			p.choice = int32(len(s.variates))
			s.variates = append(s.variates, s.random.ExpFloat64())
		}
		p.evaluatedAt = relabelled
	}
	s.affected = s.rule.AppendAffected(s.affected[:0], v)
	if s.election.DefinesRates { // a script lists them in an order that depends on earlier runs
		slices.Sort(s.affected)
	}
	return s.evaluateAffected()
}

// evaluateAffected evaluates the rule at each survivor in s.affected.
func (s *simulator) evaluateAffected() error {
	survivorCount := int32(s.rule.SurvivorCount())
	for _, v := range s.affected {
		p := &s.processes[v]
		if p.evaluatedAt == survivorCount || !s.rule.IsAlive(int(v)) {
			continue
		}
		if s.evaluationCount++; s.evaluationCount%contextCheckInterval == 0 {
			if err := s.checkLimits(); err != nil {
				return err
			}
		}
		moves, err := s.rule.ListMoves(int(v))
		if err != nil {
			return err
		}
		if len(moves) > 0 || p.rate != 0 || s.events != nil {
			if err := s.updateTimer(v, moves); err != nil {
				return err
			}
		}
		p.evaluatedAt = survivorCount
	}
	return nil
}

func (s *simulator) checkLimits() error {
	return cmp.Or(context.Cause(s.ctx), checkWorkPerRun(s.evaluationCount/evaluationsPerRemoval))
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

// updateTimer starts, restarts or stops the timer of v, which now has these moves.
func (s *simulator) updateTimer(v int32, moves []graph.Move) error {
	p := &s.processes[v]
	previous := *p
	rate := 0.0
	for i := range moves {
		rate += moves[i].Rate.Float64()
		p.choice = moves[i].Choice
	}
	p.rate = rate
	if len(moves) > 1 {
		p.choice = severalMoves
	}
	switch {
	case len(moves) > 0 && (p.rate < minRate || p.rate > 1/minRate):
		err := fmt.Errorf("the simulator needs rates between %g and %g", minRate, 1/minRate)
		return s.rule.NewRuleError(int(v), err)
	case p.rate == 0 && previous.rate != 0:
		s.timers.stop(v)
	case p.rate != 0 && previous.rate == 0:
		s.startTimer(v, s.random.ExpFloat64(), p.rate)
	case p.rate != 0 && previous.evaluatedAt == relabelled:
		s.startTimer(v, s.variates[previous.choice], p.rate)
	case p.rate != previous.rate:
		s.startTimer(v, s.random.ExpFloat64(), p.rate)
	}
	hasSameActivity := (p.rate == 0) == (previous.rate == 0)
	switch {
	case s.events == nil || hasSameActivity && previous.evaluatedAt != relabelled:
		return nil
	case p.rate == 0:
		return s.recordEvent(int(v), Neutral, nil, hasSameActivity)
	case len(moves) > 1:
		return s.recordEvent(int(v), Active, nil, hasSameActivity)
	}
	return s.recordEvent(int(v), Active, &moves[0], hasSameActivity)
}

// startTimer gives v the lifetime variate/rate.
//
// The deadline now + lifetime has a rounding error of now·2^−53. Once that is a noticeable part of the mean lifetime,
// competing deadlines tie, and the queue's order would bias the election. The origin of time then moves to the present.
func (s *simulator) startTimer(v int32, variate, rate float64) {
	const maxElapsedLifetimes = 1 << 20 // which leaves 33 bits for a lifetime
	if s.now*rate > maxElapsedLifetimes {
		s.timers.subtract(s.now)
		s.origin += s.now
		s.now = 0
		s.evaluationCount += int64(s.timers.count / scanStepsPerRemoval)
	}
	s.timers.start(v, s.now+variate/rate)
}
