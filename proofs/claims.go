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
	ClaimConnectivity     ClaimID = "connectivity"
	ClaimAnonymity        ClaimID = "anonymity"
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
	// Audit is a property that a distributed election should have, and that a script can lack.
	Audit
)

// String returns "paper", "corrected", "closed form" or "audit".
func (s Source) String() string { return enum.Format(s, "paper", "corrected", "closed form", "audit") }

// ListClaims returns every claim, in the order of the results.
func ListClaims() []ClaimID {
	ids := make([]ClaimID, len(claims))
	for i, c := range claims {
		ids[i] = c.id
	}
	return ids
}

// A Status is the outcome of checking a claim.
type Status uint8

// A claim that holds was checked in every case on the graph.
const (
	Holds Status = iota
	Fails
	Skipped    // the claim does not apply to the model, or its check exceeds a limit
	Consistent // a sample of the cases has no counterexample, which proves nothing
)

// String returns "holds", "fails", "skipped" or "consistent".
func (s Status) String() string { return enum.Format(s, "holds", "fails", "skipped", "consistent") }

// A ClaimResult is the verdict on one claim.
type ClaimResult struct {
	Claim     ClaimID
	Source    Source
	Statement string
	// IsComparison marks a statement that the model need not satisfy, so that its failure is no fault.
	IsComparison bool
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
	Run       []int // the vertices that a shortest run removes, in order; only for connectivity
	Numbering []int // the vertex that has each number; only for anonymity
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
)

type claim struct {
	id               ClaimID
	source           Source
	premises         premise
	statement        string
	chordalStatement string // replaces statement under "chordal", if it is set
	isForScripts     bool
}

// isListed reports whether the results include the claim. A script has no class of graphs, receivers or
// spanning tree, and so it gets few claims.
func (c claim) isListed(isScript bool) bool {
	if isScript {
		return c.isForScripts
	}
	return c.source != Audit
}

var claims = []claim{
	{
		id: claimHoles, source: Corrected, premises: needsTGG,
		statement: "the cycles and Euler's formula find the same holes",
	},
	{
		id: claimCrossings, source: Corrected, premises: needsTGG,
		statement: "a line crosses a cycle an even number of times",
	},
	{
		id: ClaimConstructible, source: Corrected, premises: needsTGG,
		statement: "rules a to c build the graph",
	},
	{
		id: ClaimClosure, source: Corrected,
		statement: "a removal leaves a graph of the same class",
	},
	{
		id: claimSpanningTree, source: Corrected, premises: needsTree,
		statement: "the edges that carry weight are the spanning tree",
	},
	{id: claimUniqueTree, source: Paper, premises: needsReceivers, statement: "every run uses the same spanning tree"},
	{id: claimLeaves, source: Corrected, premises: needsTree, statement: "the active vertices are the tree's leaves"},
	{
		id: claimForwardEquations, source: Paper, isForScripts: true,
		statement: "the forward equations hold and conserve mass",
	},
	{id: ClaimTermination, source: Paper, statement: "every run elects a leader", isForScripts: true},
	{
		id: ClaimUniformity, source: Paper, premises: needsUnitWeights, isForScripts: true,
		statement: "each vertex is elected with probability 1/n",
	},
	{id: ClaimConnectivity, source: Audit, statement: "the survivors stay connected", isForScripts: true},
	{id: ClaimAnonymity, source: Audit, statement: "no probability depends on the vertex numbers", isForScripts: true},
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
		id: claimDuration, source: ClosedForm, premises: needsClosedForms | needsUnitWeights, isForScripts: true,
		statement: "the duration has the distribution, mean and variance for n",
	},
	{
		id: claimElectedByTime, source: ClosedForm, premises: needsClosedForms | needsUnitWeights,
		statement: "by any time, each vertex has won 1/n of the finished runs",
	},
}
