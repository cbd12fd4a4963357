package proofs

import "tggsolve/internal/enum"

// A ClaimID names a claim, by the paper's numbering if it is the paper's.
type ClaimID string

// The claims, in the order of the results.
const (
	claimHoles            ClaimID = "def-2.2"
	claimCrossings        ClaimID = "prop-2.1"
	ClaimConstructible    ClaimID = "prop-3.1"
	ClaimClosure          ClaimID = "prop-4.1"
	claimSpanningTree     ClaimID = "prop-5.1"
	claimUniqueTree       ClaimID = "remark-5.1"
	claimLeaves           ClaimID = "prop-5.2"
	claimForwardEquations ClaimID = "prop-5.3"
	ClaimTermination      ClaimID = "termination"
	ClaimUniformity       ClaimID = "prop-5.4"
	claimSubtrees         ClaimID = "form-states"
	claimStateProbability ClaimID = "form-chance"
	claimSojournTime      ClaimID = "form-stay"
	claimDuration         ClaimID = "form-duration"
	claimElectedByTime    ClaimID = "form-elected"
)

// A Source says whose statement is checked.
type Source uint8

const (
	// Paper is a statement as the paper prints it.
	Paper Source = iota
	// Corrected is a statement of the paper with the corrections of docs/errata.md.
	Corrected
	// ClosedForm is a formula of this project, which the paper does not claim.
	ClosedForm
)

// String returns "paper", "corrected" or "closed form".
func (s Source) String() string { return enum.Format(s, "paper", "corrected", "closed form") }

// A Status is the outcome of checking a claim.
type Status uint8

// No check uses sampling: a claim that holds was checked in every case on the graph.
const (
	Holds Status = iota
	Fails
	Skipped // the claim does not apply to the model, or its check exceeds a limit
)

// String returns "holds", "fails" or "skipped".
func (s Status) String() string { return enum.Format(s, "holds", "fails", "skipped") }

// A ClaimResult is the verdict on one claim.
type ClaimResult struct {
	Claim     ClaimID
	Source    Source
	Statement string
	Verdict
}

// A Verdict is a status with its evidence.
type Verdict struct {
	Status  Status
	Detail  string   // what was checked, what failed, or why the claim was skipped
	Witness *Witness // for most failures
}

// A Witness is an induced subgraph in which a claim fails.
type Witness struct {
	Survivors []int // in increasing order; nil means every vertex
	Marked    []int // the vertices at which it fails
}

func newSuccess(detail string) Verdict { return Verdict{Status: Holds, Detail: detail} }

func newFailure(detail string, witness *Witness) Verdict {
	return Verdict{Status: Fails, Detail: detail, Witness: witness}
}

// A premise is a set of conditions that a model must meet for a claim to apply.
type premise uint8

const (
	needsTGG premise = 1 << iota
	needsReceivers
	needsTree
	needsUnitWeights
	needsClosedForms // a tree, or the rule set "chordal"
	needsClass       // of graphs, which a script does not have
)

type claim struct {
	id               ClaimID
	source           Source
	premises         premise
	statement        string
	chordalStatement string // replaces statement under "chordal", if it is set
}

var claims = []claim{
	{
		id: claimHoles, source: Corrected, premises: needsTGG | needsClass,
		statement: "the cycles and Euler's formula find the same holes",
	},
	{
		id: claimCrossings, source: Corrected, premises: needsTGG | needsClass,
		statement: "a line crosses a cycle an even number of times",
	},
	{
		id: ClaimConstructible, source: Corrected, premises: needsTGG | needsClass,
		statement: "rules a to c build the graph",
	},
	{
		id: ClaimClosure, source: Corrected, premises: needsClass,
		statement: "a removal leaves a graph of the same class",
	},
	{
		id: claimSpanningTree, source: Corrected, premises: needsTree,
		statement: "the edges that carry weight are the spanning tree",
	},
	{id: claimUniqueTree, source: Paper, premises: needsReceivers, statement: "every run uses the same spanning tree"},
	{id: claimLeaves, source: Corrected, premises: needsTree, statement: "the active vertices are the tree's leaves"},
	{id: claimForwardEquations, source: Paper, statement: "the forward equations hold and conserve mass"},
	{id: ClaimTermination, source: Paper, statement: "every run elects a leader"},
	{
		id: ClaimUniformity, source: Paper, premises: needsUnitWeights,
		statement: "each vertex is elected with probability 1/n",
	},
	{id: claimSubtrees, source: ClosedForm, premises: needsTree, statement: "the states are the tree's subtrees"},
	{
		id: claimStateProbability, source: ClosedForm, premises: needsClosedForms | needsUnitWeights,
		statement:        "a state with L leaves and m removals has probability x^L (1-x)^m",
		chordalStatement: "a state with L active vertices and m removals has probability c x^L (1-x)^m",
	},
	{
		id: claimSojournTime, source: ClosedForm, premises: needsTree | needsUnitWeights,
		statement: "its expected sojourn time is (L-1)! m! / (L+m)!",
	},
	{
		id: claimDuration, source: ClosedForm, premises: needsClosedForms | needsUnitWeights,
		statement: "the duration has the distribution, mean and variance for n",
	},
	{
		id: claimElectedByTime, source: ClosedForm, premises: needsClosedForms | needsUnitWeights,
		statement: "by any time, each vertex has won 1/n of the finished runs",
	},
}
