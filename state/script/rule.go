package script

import (
	"slices"
	"sync"

	"go.starlark.net/starlark"

	"tggsolve/internal/packed"
	"tggsolve/state"
	"tggsolve/state/graph"
)

// A program is a script bound to one graph.
type program struct {
	*RuleSet
	session   *session
	graph     *graph.Adjacency
	findPoint func(v int) state.Point // nil for named vertices

	// On a small graph, calls is the session's cache, readers is nil, and every survivor is evaluated after each
	// move. A large graph has a cache of its own, which therefore omits the queries about the input graph.
	calls   *callCache
	readers *readerIndex

	initialMutex  sync.Mutex
	initialLabels []uint32 // nil until get_initial_label has run

	deferral *deferralScore // nil unless a vertex has minDeferredDegree
}

// A callMode says what a call of list_moves is for. Each has its own results in the cache.
type callMode uint8

const (
	fullMode    callMode = iota // lists the moves
	ratesMode                   // lists the moves, with placeholders where shouldDefer says so
	effectsMode                 // finds the effect of a move that is being made, and so adds no reader
)

// A rule runs a program on one goroutine.
type rule struct {
	oracle
	thread *starlark.Thread // nil until the first call that is not cached

	// These describe the current call.
	view        *graph.View
	caller      int32 // or graph.None in get_initial_label
	mode        callMode
	hasDeferred bool // a query was answered by a placeholder
	path        []pathStep
	queries     []query
	isRead      map[query]bool // has the queries after the first maxSearchedQueries
}

// maxSearchedQueries is the number of queries up to which a linear search is faster than a map.
const maxSearchedQueries = 32

func (r *rule) hasRead(q query) bool {
	return slices.Contains(r.queries[:min(len(r.queries), maxSearchedQueries)], q) || len(r.isRead) > 0 && r.isRead[q]
}

// read answers q, and records it as a part of the current call.
func (r *rule) read(q query) (word uint64, isValid bool) {
	word, isValid = r.answer(r.view, q)
	isConstant := r.readers != nil && queryKinds[q.kind].topic == topicCount
	if !isValid || isConstant || r.hasRead(q) {
		return word, isValid
	}
	if len(r.queries) >= maxSearchedQueries {
		r.isRead[q] = true
	}
	r.queries = append(r.queries, q)
	r.path[len(r.path)-1].next = q
	r.path = append(r.path, pathStep{word: word})
	for _, word := range r.rest {
		r.path = append(r.path, pathStep{word: word})
	}
	return word, true
}

// computeRootWord returns the first word of a call's path in the cache. Besides the mode and the
// vertex it has the word count of a set of vertices, on which the encoding of answers depends.
func (r *rule) computeRootWord(s *graph.View, v int) uint64 {
	return uint64(r.mode)<<62 | uint64(len(s.Survivors()))<<32 | uint64(v)
}

// The work of a call, in operations.
const operationsPerCall, operationsPerStep = 1000, 20

// call runs a function of the script for v, and checks its result.
func (r *rule) call(
	function *starlark.Function, s *graph.View, v int, check func(starlark.Value) error,
) (starlark.Value, error) {
	if r.thread == nil {
		r.thread = newThread(r.printLine, r.hashLog)
		r.thread.SetLocal(ruleKey, r)
		r.isRead = map[query]bool{}
	}
	r.view, r.hasDeferred = s, false
	r.path = append(r.path[:0], pathStep{word: r.computeRootWord(s, v)})
	r.queries = r.queries[:0]
	if len(r.isRead) > 0 {
		r.isRead = map[query]bool{}
	}
	vertex := starlark.MakeInt(int(r.encodeVertex(int32(v))))
	value, err := callFunction(r.thread, function, check, graphValue{}, vertex)
	if stopErr := chargeWork(s, operationsPerCall+operationsPerStep*int(r.thread.Steps)); stopErr != nil {
		r.hasDeferred = false // so that the call is not tried again
		return nil, stopErr
	}
	return value, err
}

func chargeWork(s *graph.View, operations int) error {
	return (*packed.State)(s).ChargeWork(operations)
}

// IsExhausted tells the simulator to compile the script again, which starts a new session.
func (r *rule) IsExhausted() bool { return r.session.isFull() }

func (r *rule) Initialize(s *graph.View) error {
	if r.getInitialLabel == nil {
		return nil
	}
	labels, err := r.findInitialLabels(s)
	for v, label := range labels {
		s.SetLabel(v, label)
	}
	return err
}

// findInitialLabels calls get_initial_label once for each vertex, however many rules run the program.
func (r *rule) findInitialLabels(s *graph.View) ([]uint32, error) {
	r.initialMutex.Lock()
	defer r.initialMutex.Unlock()
	if r.initialLabels != nil {
		return r.initialLabels, nil
	}
	r.caller, r.mode = graph.None, fullMode
	labels := make([]uint32, r.graph.Len())
	for v := range labels {
		value, err := r.call(r.getInitialLabel, s, v, checkLabel)
		if err == nil {
			labels[v], err = r.session.encodeLabel(value)
		}
		if err != nil {
			return nil, &graph.RuleError{Vertex: v, Err: err}
		}
	}
	r.initialLabels = labels
	return labels, nil
}

func (r *rule) AppendMoves(dst []graph.Move, s *graph.View, v int) ([]graph.Move, error) {
	r.mode = fullMode
	if r.deferral != nil && r.deferral.isWorthwhile() {
		r.mode = ratesMode
	}
	result, err := r.findResult(s, v)
	if result == needsFullCall {
		r.mode = fullMode
		result, err = r.findResult(s, v)
	}
	if err != nil {
		return dst, err
	}
	const minChargedSteps = 1000
	if r.stepCount >= minChargedSteps { // the queries of a cached call can be costly too
		err = chargeWork(s, operationsPerStep*r.stepCount)
		r.stepCount = 0
	}
	return append(dst, result.moves...), err
}

// needsFullCall is the result of a call in ratesMode that has inspected a placeholder.
var needsFullCall = new(callResult)

// findResult follows the answers of the current state through the cache, and calls list_moves if the path ends early.
func (r *rule) findResult(s *graph.View, v int) (*callResult, error) {
	tree := r.calls.tree.Load()
	if tree == nil {
		return r.computeResult(s, v)
	}
	_, index := tree.findSlot(0, r.computeRootWord(s, v))
	for index != 0 && tree.nodes[index].result == nil {
		word, isValid := r.answer(s, tree.nodes[index].query)
		if !isValid {
			return r.computeResult(s, v)
		}
		index = tree.findChild(index, word)
		for i := 0; i < len(r.rest) && index != 0; i++ {
			index = tree.findChild(index, r.rest[i])
		}
	}
	if index == 0 {
		return r.computeResult(s, v)
	}
	return tree.nodes[index].result, nil
}

// computeResult calls list_moves, and caches the result.
func (r *rule) computeResult(s *graph.View, v int) (*callResult, error) {
	r.caller = int32(v)
	list, err := r.call(r.listMoves, s, v, checkMoveList)
	if r.hasDeferred {
		r.deferral.addOutcome(err == nil)
	}
	result := needsFullCall
	if err == nil {
		result = r.newResult(list.(starlark.Iterable))
	} else if !r.hasDeferred {
		return nil, err
	}
	if r.readers != nil && r.mode != effectsMode {
		r.readers.addReader(v, r.queries)
	}
	r.calls.insert(r.path, result)
	return result, nil
}

func (r *rule) newResult(moves starlark.Iterable) *callResult {
	result := new(callResult)
	for element := range starlark.Elements(moves) {
		m := element.(*moveValue)
		switch {
		case m.rate.Sign() == 0:
		case r.mode == effectsMode:
			result.effects = append(result.effects, m.effect)
		default:
			result.moves = append(result.moves, graph.Move{Rate: m.rate, Choice: r.encodeChoice(m, len(result.moves))})
		}
	}
	return result
}

// encodeChoice returns the index of the move's effect in the session. If the effect
// is unknown, or the session is full, it returns the complement of moveIndex.
func (r *rule) encodeChoice(m *moveValue, moveIndex int) int32 {
	if !r.hasDeferred {
		if index, isInterned := r.session.internEffect(m.effect); isInterned {
			return index
		}
	}
	return ^int32(moveIndex)
}

func (r *rule) findEffect(s *graph.View, v, choice int) (*effect, error) {
	if choice >= 0 {
		return r.session.effects.at(int32(choice)), nil
	}
	r.mode = effectsMode
	result, err := r.findResult(s, v)
	if err != nil {
		return nil, err
	}
	return &result.effects[^choice], nil
}

func (r *rule) Apply(s *graph.View, v, choice int) error {
	e, err := r.findEffect(s, v, choice)
	if err != nil {
		return err
	}
	for _, change := range e.relabels {
		s.SetLabel(int(change.vertex), change.label)
	}
	return nil
}

func (p *program) nameMove(s *graph.View, v, choice int) string {
	r := &rule{program: p}
	e, err := r.findEffect(s, v, choice)
	if err != nil { // Apply reports it
		return ""
	}
	return e.name
}
