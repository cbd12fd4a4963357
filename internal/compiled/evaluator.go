package compiled

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"tggsolve/internal/guard"
	"tggsolve/internal/packed"
	"tggsolve/state/graph"
)

// An Evaluator holds one state of an election, and runs the rule and the rate law on it. Every
// engine evaluates rules through one. It is not safe for concurrent use.
type Evaluator struct {
	packed.State
	election *Election
	program  *graph.Program
	rule     graph.Rule

	neighbors    []int32
	moves        []graph.Move
	transferMove [1]graph.Move
	transitions  []graph.Transition

	vertex    int  // at which the rule last ran, or None
	isGuarded bool // a deferred call already turns a panic into an error
}

// NewEvaluator returns an evaluator without a state. [Evaluator.Reset] or [Evaluator.Load] gives it one.
func (e *Election) NewEvaluator() *Evaluator { return e.NewEvaluatorOf(&e.Program) }

// NewEvaluatorOf is NewEvaluator for the result of the program's NewDistributedRule.
func (e *Election) NewEvaluatorOf(program *graph.Program) *Evaluator {
	maxLabel := max(program.MaxLabel, e.TotalWeight)
	if program.MaxLabel == 0 && program.Transfer == nil {
		maxLabel = math.MaxUint32
	}
	return &Evaluator{State: packed.NewState(e.Graph.Len(), maxLabel), election: e, program: program}
}

// view returns the state as the rule sees it.
func (e *Evaluator) view() *graph.View { return (*graph.View)(&e.State) }

// Survivors returns the surviving vertices. The caller must not modify them.
func (e *Evaluator) Survivors() graph.Set { return e.State.Survivors() }

// IsExhausted reports whether the rule has stored so many labels that further runs should compile the model again.
func (e *Evaluator) IsExhausted() bool {
	rule, storesLabels := e.rule.(interface{ IsExhausted() bool })
	return storesLabels && rule.IsExhausted()
}

// Guard calls run, and returns a rule's panic within it as an error. Each method of e does that by itself
// otherwise, which costs about as much as a simple rule.
func (e *Evaluator) Guard(run func() error) (err error) {
	wasGuarded := e.isGuarded
	e.isGuarded = true
	defer func() { e.isGuarded = wasGuarded }()
	defer e.locatePanic(&err)
	return run()
}

// locatePanic is [guard.ConvertPanic] for a call of the rule.
func (e *Evaluator) locatePanic(err *error) {
	if value := recover(); value != nil {
		*err = e.NewRuleError(e.vertex, guard.ConvertPanicValue(value))
	}
}

// NewRuleError locates err at v in the current state.
func (e *Evaluator) NewRuleError(v int, err error) error {
	if stop, isStopped := errors.AsType[*packed.StopError](err); isStopped {
		return stop.Cause
	}
	labels := e.election.FormatLabels(e.CopyState())
	return &graph.RuleError{RulesName: e.election.RulesName, Vertex: v, Labels: labels, Err: err}
}

// Reset sets the initial state: the rule's own, followed by the election's history.
func (e *Evaluator) Reset() error {
	e.Clear()
	e.vertex = graph.None
	for v := range e.VertexCount() {
		e.AddSurvivor(v, e.election.InitialWeight(v))
	}
	e.ClearRelabelled()
	if err := e.initializeRule(); err != nil {
		if located, ok := errors.AsType[*graph.RuleError](err); ok { // the rule names the vertex
			return e.NewRuleError(located.Vertex, located.Err)
		}
		return e.NewRuleError(graph.None, err)
	}
	for i, step := range e.election.History {
		if step.Vertex < 0 || step.Vertex >= e.VertexCount() || !e.IsAlive(step.Vertex) {
			return fmt.Errorf("step %d of the history removes vertex %d, which is not a survivor", i+1, step.Vertex)
		}
		moves, err := e.ListMoves(step.Vertex)
		if err == nil && (step.Index < 0 || step.Index >= len(moves)) {
			err = fmt.Errorf("step %d of the history takes the move at index %d, but vertex %d has %d moves",
				i+1, step.Index, step.Vertex, len(moves))
		}
		if err == nil {
			err = e.Apply(step.Vertex, int(moves[step.Index].Choice))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (e *Evaluator) initializeRule() (err error) {
	defer guard.ConvertPanic(&err)
	if e.rule == nil {
		e.rule = e.program.NewRule()
	}
	if err := e.rule.Initialize(e.view()); err != nil {
		return err
	}
	e.normalizeLeader()
	return nil
}

// Load sets a state that the election can reach.
func (e *Evaluator) Load(state graph.State) error {
	if len(state) != e.VertexCount() {
		return fmt.Errorf("the state has %d labels for %d vertices", len(state), e.VertexCount())
	}
	if e.rule == nil {
		if err := e.Reset(); err != nil {
			return err
		}
	}
	e.Clear()
	for v, label := range state {
		if label > e.MaxLabel() {
			return fmt.Errorf("the label %d of vertex %d exceeds %d", label, v, e.MaxLabel())
		}
		if label != 0 {
			e.AddSurvivor(v, label)
		}
	}
	return nil
}

// CopyState returns the labels.
func (e *Evaluator) CopyState() graph.State { return e.UnpackWords(e.Words()) }

var errSymbolicRate = errors.New("a rate depends on a symbolic parameter, which only parametric.Solve accepts")

// ListMoves returns the moves of the survivor v under the rate law. They are valid until the next call.
func (e *Evaluator) ListMoves(v int) (moves []graph.Move, err error) {
	if !e.isGuarded {
		return e.listMovesGuarded(v)
	}
	if e.SurvivorCount() < 2 {
		return nil, nil
	}
	e.vertex = v
	if transfer := e.program.Transfer; transfer != nil { // the most frequent cases, which need no further call
		receiver := transfer.FindReceiver(v, e.Survivors())
		if receiver == graph.None {
			return nil, nil
		}
		if e.election.Rate == graph.WeightRate && receiver != v && e.isSurvivor(receiver) {
			e.transferMove[0] = graph.Move{Rate: graph.NewInteger(int64(e.Label(v))), Choice: int32(receiver)}
			return e.transferMove[:], nil
		}
	}
	return e.listMovesOfRule(v)
}

// isSurvivor is IsAlive for a number that need not be a vertex.
func (e *Evaluator) isSurvivor(v int) bool { return uint(v) < uint(e.VertexCount()) && e.IsAlive(v) }

func (e *Evaluator) listMovesOfRule(v int) ([]graph.Move, error) {
	moves, err := e.rule.AppendMoves(e.moves[:0], e.view(), v)
	if len(moves) == 0 && err == nil {
		return nil, nil
	}
	if cap(moves) > cap(e.moves) {
		e.moves = moves
	}
	for i := 0; i < len(moves) && err == nil; i++ {
		if moves[i].Rate.Sign() <= 0 {
			err = fmt.Errorf("a move has the rate %v; expected a positive number", moves[i].Rate)
		}
	}
	if err == nil && e.election.Rate != graph.WeightRate {
		err = e.applyRateLaw(v, moves)
	}
	for i := 0; i < len(moves) && err == nil; i++ {
		if moves[i].Rate.Function() != nil && !e.election.AcceptsSymbolicRates {
			err = errSymbolicRate
		}
	}
	if err != nil {
		return nil, e.NewRuleError(v, err)
	}
	return moves, nil
}

func (e *Evaluator) listMovesGuarded(v int) (moves []graph.Move, err error) {
	err = e.Guard(func() (err error) {
		moves, err = e.ListMoves(v)
		return err
	})
	return moves, err
}

// applyRateLaw replaces the total rate of the moves of v, and keeps their proportions.
func (e *Evaluator) applyRateLaw(v int, moves []graph.Move) error {
	weight := moves[0].Rate
	for _, move := range moves[1:] {
		weight = weight.Add(move.Rate)
	}
	degree := 0
	if e.election.Rate.ReadsDegree() {
		e.neighbors = e.election.Graph.AppendNeighbors(e.neighbors[:0], v)
		degree = len(slices.DeleteFunc(e.neighbors, func(u int32) bool { return !e.IsAlive(int(u)) }))
	}
	rate, err := e.election.Rate.ApplyTo(weight, degree)
	if len(moves) == 1 {
		moves[0].Rate = rate
		return err
	}
	factor := rate.Quo(weight)
	for i := range moves {
		moves[i].Rate = moves[i].Rate.Mul(factor)
	}
	return err
}

// Apply makes the move of v that has this choice.
func (e *Evaluator) Apply(v, choice int) error {
	if !e.isGuarded {
		return e.Guard(func() error { return e.Apply(v, choice) })
	}
	e.vertex = v
	e.ClearRelabelled()
	if err := e.rule.Apply(e.view(), v, choice); err != nil {
		return e.NewRuleError(v, err)
	}
	e.RemoveSurvivor(v)
	if e.SurvivorCount() == 1 {
		e.normalizeLeader()
	}
	return nil
}

// normalizeLeader gives each leader one absorbing state, whatever its history.
func (e *Evaluator) normalizeLeader() {
	if e.SurvivorCount() == 1 {
		for leader := range e.Survivors().All() {
			e.StoreLabel(leader, e.election.TotalWeight)
		}
	}
}

// AppendAffected appends the vertices whose moves may differ since v was removed by the last move. It may
// append removed vertices and repeats. A faulty rule may append an index that is not a vertex, so
// both this call and the use of its result belong within [Evaluator.Guard].
func (e *Evaluator) AppendAffected(dst []int32, v int) []int32 {
	if e.program.AppendAffected == nil {
		for u := range e.Survivors().All() {
			dst = append(dst, int32(u))
		}
		return dst
	}
	dst = e.program.AppendAffected(dst, e.view(), v)
	if e.election.Rate.ReadsDegree() {
		dst = e.election.Graph.AppendNeighbors(dst, v)
	}
	return append(dst, e.Relabelled()...)
}

// DescribeMove returns a move of v in the current state, with its receiver and its name.
func (e *Evaluator) DescribeMove(v int, move graph.Move) (transition graph.Transition, err error) {
	defer e.locatePanic(&err)
	return e.describeMove(v, move), nil
}

func (e *Evaluator) describeMove(v int, move graph.Move) graph.Transition {
	transition := graph.Transition{Vertex: v, Receiver: graph.None, Rate: move.Rate}
	if e.program.Transfer != nil {
		transition.Receiver = int(move.Choice)
	}
	if e.program.NameMove != nil {
		transition.Name = e.program.NameMove(e.view(), v, int(move.Choice))
	}
	return transition
}

// ListTransitions describes every move of the current state, in the order of the vertices.
func (e *Evaluator) ListTransitions() ([]graph.Transition, error) {
	e.transitions = e.transitions[:0]
	err := e.Guard(func() error {
		for v := range e.Survivors().All() {
			moves, err := e.ListMoves(v)
			if err != nil {
				return err
			}
			for _, move := range moves {
				e.transitions = append(e.transitions, e.describeMove(v, move))
			}
		}
		return nil
	})
	return append([]graph.Transition(nil), e.transitions...), err
}
