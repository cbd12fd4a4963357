package graph

import (
	"math/big"
	"math/rand/v2"

	"tggsolve/internal/enum"
	"tggsolve/internal/twinrule"
)

// A RuleSet decides which vertices are active and what a removal changes.
type RuleSet interface {
	// GetName returns the name that results give for the rule set.
	GetName() string
	// Compile returns the rules for g, in about linear time. It rejects a
	// graph outside the rule set's class, normally with a [*ClassError].
	Compile(g Graph) (Program, error)
}

// A Rule is an election on one graph. Every survivor has a label, which is a positive number, and any
// number of moves. A move removes the vertex at some rate, and relabels other survivors. The results
// must depend only on the state that the [View] shows. An error or a panic ends the computation with an error.
type Rule interface {
	// Initialize sets the initial labels. On entry, each label is the initial weight.
	Initialize(s *View) error
	// AppendMoves appends the moves of the survivor v, and changes no label. At least two vertices survive.
	AppendMoves(dst []Move, s *View, v int) ([]Move, error)
	// Apply relabels survivors for a move of AppendMoves. The vertex is removed afterwards.
	Apply(s *View, v, choice int) error
}

// A Move is one way to remove a vertex.
type Move struct {
	Rate   Fraction // positive
	Choice int32    // what [Rule.Apply] needs to know; under a [WeightTransfer], the receiver
}

// A Program is a rule set compiled for one graph. Only NewRule is required.
type Program struct {
	// NewRule is called once for each goroutine, so a rule may keep buffers.
	NewRule func() Rule

	// MaxLabel bounds the labels, so that states can be packed. 0 means no bound.
	MaxLabel uint32
	// AcceptsWeights permits initial weights other than 1.
	AcceptsWeights bool
	// DefinesRates forbids every rate law except [WeightRate].
	DefinesRates bool
	// FormatLabel returns a label as text. Without it, a label is a weight.
	FormatLabel func(label uint32) string
	// NameMove returns the name that listings and traces give to a move.
	NameMove func(s *View, v, choice int) string

	// AppendAffected appends the vertices, other than the relabelled ones, whose moves the removal of v may
	// have changed. It may include removed vertices and repeats. Without it, every survivor is evaluated again.
	AppendAffected func(dst []int32, s *View, v int) []int32
	// NewDistributedRule returns the form of the rule that the simulator runs, if that is another. Such a
	// rule may keep state from Initialize to the end of a run, and make its random choices in Apply.
	NewDistributedRule func(random *rand.Rand) Program

	// Kind certifies that the survivors determine the state, so that the engines store no labels.
	// Only the program of a [WeightTransfer] can have a kind other than [General].
	Kind Kind
	// Tree is the spanning tree that Kind refers to.
	Tree *Tree

	// Twins is set by package chordal. It certifies that the rule acts on one twin class at a time.
	Twins twinrule.Rule
	// ScansGraph says that one move can take time linear in the graph, which lowers the simulator's limits.
	ScansGraph bool

	// ComputeStateLowerBound lets a chain that is too large be rejected before it is enumerated.
	ComputeStateLowerBound func() *big.Int

	// Transfer is set by [WeightTransfer.Program], and is nil for any other rule.
	Transfer *WeightTransfer
}

// A Kind says how a program relates to leaf removal.
type Kind uint8

const (
	// General promises nothing.
	General Kind = iota
	// PartialLeafRemoval promises that only leaves of the tree are removed, each
	// into its tree neighbour. The survivors then determine the weights.
	PartialLeafRemoval
	// LeafRemoval also promises that every leaf is active. The states are then the subtrees.
	LeafRemoval
)

// String returns "general", "partial leaf removal" or "leaf removal".
func (k Kind) String() string {
	return enum.Format(k, "general", "partial leaf removal", "leaf removal")
}
