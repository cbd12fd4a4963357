package solve

import (
	"context"
	"encoding/binary"
	"errors"
	"slices"

	"tggsolve/ctmc"
	"tggsolve/internal/compiled"
	"tggsolve/state/graph"
)

// A ListedState is a state of the chain, with the states that its transitions lead to.
type ListedState struct {
	StateVisit
	Targets []int // by transition: an index in the list
}

// ListStates returns every state, in the order of a [ctmc.Generator], so each transition leads to a later state.
func ListStates(ctx context.Context, m ctmc.Model, options ctmc.Options) ([]ListedState, ctmc.Size, error) {
	var list stateList
	result, err := VisitStates(ctx, m, options, list.addState)
	if err == nil {
		err = list.closeLayer()
	}
	if err != nil {
		return nil, ctmc.Size{}, err
	}
	return list.states, result.Size, nil
}

// ambiguous stands for several states whose survivors have one hash.
const ambiguous = -1

// A stateList finds the targets of a layer once the next layer is complete.
//
// A target's survivors are those of its source without one vertex. If only one state of the next layer has their
// hash, that is the target. Otherwise the states differ in their labels, and the move is applied to tell which it is.
type stateList struct {
	states                         []ListedState
	previousLayerStart, layerStart int
	survivorCount                  int // of the current layer

	indexBySurvivors map[uint64]int // of the current layer, by hash
	indexByLabels    map[string]int // of the current layer; filled on demand
	evaluator        *compiled.Evaluator
}

func hashVertex(v int) uint64 {
	mixed := uint64(v+1) * 0x9e3779b97f4a7c15
	return (mixed ^ mixed>>32) * 0xd6e8feb86659fd93
}

// hashSurvivors returns a sum, so that the removal of a vertex is a subtraction.
func hashSurvivors(s graph.State) (hash uint64, survivorCount int) {
	for v := range s {
		if s.IsAlive(v) {
			hash += hashVertex(v)
			survivorCount++
		}
	}
	return hash, survivorCount
}

func encodeLabels(s graph.State) string {
	encoded := make([]byte, 0, len(s))
	for _, label := range s {
		encoded = binary.AppendUvarint(encoded, uint64(label))
	}
	return string(encoded)
}

func (l *stateList) addState(visit StateVisit) error {
	hash, survivorCount := hashSurvivors(visit.State)
	if survivorCount != l.survivorCount {
		if err := l.closeLayer(); err != nil {
			return err
		}
		l.survivorCount = survivorCount
	}
	index := len(l.states)
	if _, isRepeated := l.indexBySurvivors[hash]; isRepeated {
		index = ambiguous
	}
	l.indexBySurvivors[hash] = index
	if len(l.states) == cap(l.states) { // append grows by a quarter, and its copying would take a tenth of the time
		l.states = slices.Grow(l.states, len(l.states))
	}
	l.states = append(l.states, ListedState{StateVisit: visit})
	return nil
}

// closeLayer sets the targets of the previous layer, and starts a new one.
func (l *stateList) closeLayer() error {
	for i := l.previousLayerStart; i < l.layerStart; i++ {
		if err := l.findTargets(&l.states[i]); err != nil {
			return err
		}
	}
	l.indexBySurvivors = make(map[uint64]int, len(l.states)-l.layerStart)
	l.indexByLabels = nil
	l.previousLayerStart, l.layerStart = l.layerStart, len(l.states)
	return nil
}

func (l *stateList) findTargets(source *ListedState) (err error) {
	hash, _ := hashSurvivors(source.State)
	source.Targets = make([]int, len(source.Transitions))
	var step graph.Step
	for i, transition := range source.Transitions {
		if i > 0 && transition.Vertex == step.Vertex {
			step.Index++
		} else {
			step = graph.Step{Vertex: transition.Vertex}
		}
		source.Targets[i] = l.indexBySurvivors[hash-hashVertex(step.Vertex)]
		if source.Targets[i] == ambiguous {
			source.Targets[i], err = l.applyStep(source, step)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// applyStep returns the index of the state that a move leads to.
func (l *stateList) applyStep(source *ListedState, step graph.Step) (int, error) {
	if l.indexByLabels == nil {
		l.evaluator = source.Election.NewEvaluator()
		l.indexByLabels = map[string]int{}
		for i := l.layerStart; i < len(l.states); i++ {
			l.indexByLabels[encodeLabels(l.states[i].State)] = i
		}
	}
	if err := l.evaluator.Load(source.State); err != nil {
		return 0, err
	}
	moves, err := l.evaluator.ListMoves(step.Vertex)
	if err == nil && step.Index < len(moves) {
		err = l.evaluator.Apply(step.Vertex, int(moves[step.Index].Choice))
	}
	if err != nil {
		return 0, err
	}
	index, ok := l.indexByLabels[encodeLabels(l.evaluator.CopyState())]
	if !ok {
		return 0, l.evaluator.NewRuleError(step.Vertex, errors.New("the same move gave two different states"))
	}
	return index, nil
}
