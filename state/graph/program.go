package graph

import (
	"math/big"

	"tggsolve/internal/enum"
)

// A RuleSet decides which vertices are active and what a removal changes.
type RuleSet interface {
	// GetName returns the name that results give for the rule set.
	GetName() string
	// Compile returns the rules for g, in about linear time. It rejects a
	// graph outside the rule set's class, normally with a [*ClassError].
	Compile(g Graph) (Program, error)
}

// A Program is a rule set compiled for one graph. Exactly one of Local and Global is set.
type Program struct {
	Local  LocalRule
	Global GlobalRule

	// Class is what has been proved of Local on this graph. The engines rely on it.
	Class Class
	// Tree is the spanning tree that Class refers to. It is nil if Class is [General].
	Tree *Tree

	// ComputeStateLowerBound is optional. It lets a chain that is too large be
	// rejected before it is enumerated.
	ComputeStateLowerBound func() *big.Int
}

// A Class says how a program relates to leaf removal.
type Class uint8

const (
	// General promises nothing.
	General Class = iota
	// PartialLeafRemoval promises that only leaves of the tree are removed, each
	// into its tree neighbour. The survivors then determine the weights.
	PartialLeafRemoval
	// LeafRemoval also promises that every leaf is active. The states are then the subtrees.
	LeafRemoval
)

// String returns "general", "partial leaf removal" or "leaf removal".
func (c Class) String() string {
	return enum.Format(c, "general", "partial leaf removal", "leaf removal")
}

// A LocalRule activates a vertex according to which vertices near it survive.
// The rate of an active vertex follows from its weight, which a neighbour
// receives when it is removed. The methods must be safe for concurrent use.
type LocalRule interface {
	// AppendDependencies appends to dst, once each, the vertices other than v
	// whose survival FindReceiver reads for v. They include every receiver of v.
	AppendDependencies(dst []int32, v int) []int32
	// FindReceiver returns the surviving neighbour that receives the weight of
	// v, or [None] if v is inactive. It must not read the bit of v itself.
	FindReceiver(v int, survivors Set) int
}

// A GlobalRule computes every weight and rate itself, so they may depend on
// the whole graph and on the order of earlier removals. It takes no initial
// weights. The methods must be safe for concurrent use.
//
// In both slices a removed vertex has 0. A survivor has a positive weight, and
// a positive rate if it is active. The weights must determine the rates.
type GlobalRule interface {
	// GetMaxValue returns an upper bound on every weight and every rate.
	GetMaxValue() uint32
	// Initialize overwrites weights and rates with the initial state.
	Initialize(weights State, rates []uint32)
	// RemoveVertex updates weights and rates for the removal of the active vertex v.
	// It may return true only if every run that reaches these survivors reaches
	// them with these weights, which lets the enumerator skip repeated calls.
	RemoveVertex(weights State, rates []uint32, v int) (isDeterminedBySurvivors bool)
}
