package script

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"go.starlark.net/starlark"

	"tggsolve/state/graph"
)

// ruleKey is the thread-local name of the rule that a call belongs to.
const ruleKey = "rule"

// An opaqueValue is a Starlark value that cannot be compared or hashed.
type opaqueValue struct{}

func (opaqueValue) Freeze()               {}
func (opaqueValue) Truth() starlark.Bool  { return true }
func (opaqueValue) Hash() (uint32, error) { return 0, errors.New("unhashable type") }

// A graphValue is the parameter g. The state that it shows is that of the thread's rule.
type graphValue struct{ opaqueValue }

func (graphValue) String() string      { return "<graph>" }
func (graphValue) Type() string        { return "graph" }
func (graphValue) AttrNames() []string { return slices.Sorted(maps.Keys(queryKindsByName)) }

func (graphValue) Attr(name string) (starlark.Value, error) {
	if kind, ok := queryKindsByName[name]; ok {
		return graphMethods[kind], nil
	}
	return nil, fmt.Errorf("g has no method %s; its methods are %v", name, graphValue{}.AttrNames())
}

var graphMethods = func() (methods [len(queryKinds)]*starlark.Builtin) {
	for kind := labelQuery; kind <= pointQuery; kind++ {
		methods[kind] = newBuiltin(queryKinds[kind].name, func(
			thread *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple,
		) (starlark.Value, error) {
			value, err := thread.Local(ruleKey).(*rule).runQuery(kind, args, kwargs)
			if err != nil {
				return nil, fmt.Errorf("g.%s: %w", queryKinds[kind].name, err)
			}
			return value, nil
		})
	}
	return methods
}()

func (r *rule) runQuery(kind queryKind, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	if len(kwargs) > 0 || len(args) != queryKinds[kind].argumentCount {
		return nil, fmt.Errorf("expected %d positional arguments", queryKinds[kind].argumentCount)
	}
	var vertices [2]int32
	for i, argument := range args {
		var err error
		if vertices[i], err = r.decodeVertex(argument); err != nil {
			return nil, err
		}
	}
	q := query{kind: kind, vertex: vertices[0], other: vertices[1]}
	if r.readLog != nil && r.caller != graph.None {
		logQuery(r.readLog, int(r.caller), q)
	}
	if r.shouldDefer(q) {
		r.hasDeferred = true
		return deferred, nil
	}
	earlierStepCount := r.stepCount
	word, isValid := r.read(q)
	if !isValid {
		return nil, fmt.Errorf("vertex %v is removed", args[0])
	}
	if err := chargeSteps(r.thread, r.stepCount-earlierStepCount); err != nil {
		return nil, err
	}
	r.stepCount = earlierStepCount
	switch kind {
	case labelQuery:
		return r.session.decodeLabel(uint32(word)), nil
	case degreeQuery:
		return starlark.MakeInt(int(word)), nil
	case neighborsQuery, initialNeighborsQuery:
		return r.newVertexList()
	case survivorsQuery:
		r.vertices = r.vertices[:0]
		for v := range r.view.Survivors().All() {
			r.vertices = append(r.vertices, int32(v))
		}
		return r.newVertexList()
	case pointQuery:
		if r.findPoint == nil {
			return starlark.None, nil
		}
		return starlark.Tuple{starlark.MakeInt64(int64(r.rest[0])), starlark.MakeInt64(int64(r.rest[1]))}, nil
	}
	return starlark.Bool(word != 0), nil
}

// decodeVertex returns the graph's index of a vertex that a script names.
func (r *rule) decodeVertex(value starlark.Value) (int32, error) {
	number, err := starlark.AsInt32(value)
	if err != nil || number < 0 || number >= r.graph.Len() {
		return 0, fmt.Errorf("this %s is not a vertex; expected an integer from 0 to %d", value.Type(), r.graph.Len()-1)
	}
	if r.order != nil {
		number = r.order[number]
	}
	return int32(number), nil
}

// encodeVertex is the inverse of decodeVertex.
func (r *rule) encodeVertex(v int32) int32 {
	if r.scriptIndexes != nil {
		return r.scriptIndexes[v]
	}
	return v
}

func (r *rule) newVertexList() (starlark.Value, error) {
	for i, v := range r.vertices {
		r.vertices[i] = r.encodeVertex(v)
	}
	slices.Sort(r.vertices)
	elements := make([]starlark.Value, len(r.vertices))
	for i, number := range r.vertices {
		elements[i] = starlark.MakeInt(int(number))
	}
	return starlark.NewList(elements), chargeSteps(r.thread, len(elements))
}

// A moveValue is a result of move.
type moveValue struct {
	opaqueValue
	rate   graph.Fraction
	effect effect
}

func (m *moveValue) String() string { return fmt.Sprintf("move(%v)", m.rate) }
func (*moveValue) Type() string     { return "move" }

func newMove(thread *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var rate starlark.Value
	var labels *starlark.Dict
	m := new(moveValue)
	err := starlark.UnpackArgs("move", args, kwargs, "rate", &rate, "labels?", &labels, "name?", &m.effect.name)
	if err != nil {
		return nil, err
	}
	var isNumber bool
	switch m.rate, isNumber = convertToRate(rate); {
	case !isNumber:
		return nil, fmt.Errorf("move: the rate is a %s; expected a number", rate.Type())
	case m.rate.Sign() < 0:
		return nil, fmt.Errorf("move: the rate %v is negative", m.rate)
	case len(m.effect.name) > maxNameBytes:
		return nil, newLimitError("the byte count of a move's name", maxNameBytes)
	case labels == nil || labels.Len() == 0:
		return m, nil
	}
	r, ok := thread.Local(ruleKey).(*rule)
	if !ok {
		return nil, errors.New("move: labels can be given only within " + listMovesName)
	}
	if r.hasDeferred { // a later call finds the effect
		return m, nil
	}
	m.effect.relabels = make([]relabel, 0, labels.Len())
	for key, value := range labels.Entries() {
		relabel, err := r.newRelabel(key, value)
		if err != nil {
			return nil, fmt.Errorf("move: %w", err)
		}
		m.effect.relabels = append(m.effect.relabels, relabel)
	}
	return m, nil
}

const maxNameBytes = 256

func (r *rule) newRelabel(key, value starlark.Value) (relabel, error) {
	v, err := r.decodeVertex(key)
	switch {
	case err != nil:
		return relabel{}, err
	case v == r.caller:
		return relabel{}, fmt.Errorf("vertex %v is the one that the move removes, so it cannot take a label", key)
	case !r.hasRead(query{kind: labelQuery, vertex: v}): // a call that has read the label knows that v survives
		if isAlive, _ := r.read(query{kind: isAliveQuery, vertex: v}); isAlive == 0 {
			return relabel{}, fmt.Errorf("vertex %v is removed, so it cannot take a label", key)
		}
	}
	if err := chargeSteps(r.thread, measureSize(nil, value)); err != nil {
		return relabel{}, err
	}
	label, err := r.session.encodeLabel(value)
	return relabel{vertex: v, label: label}, err
}

// checkMoveList rejects a result of list_moves that is not a list or a tuple of moves.
func checkMoveList(value starlark.Value) error {
	if value.Type() != "list" && value.Type() != "tuple" {
		return fmt.Errorf("%s returned a %s; expected a list of moves, or [] for an inactive vertex",
			listMovesName, value.Type())
	}
	for element := range starlark.Elements(value.(starlark.Iterable)) {
		if _, isMove := element.(*moveValue); !isMove {
			return fmt.Errorf("%s returned a list that holds a %s; expected moves", listMovesName, element.Type())
		}
	}
	return nil
}
