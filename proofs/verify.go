package proofs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tggsolve/ctmc"
	"tggsolve/internal/work"
	"tggsolve/solve"
	"tggsolve/state"
	"tggsolve/state/chordal"
	"tggsolve/state/graph"
	"tggsolve/state/graphio"
)

const (
	// maxVerifiedStates is the default limit on the size of a chain in which every state is checked.
	maxVerifiedStates = 1_000_000
	// maxVerifiedVertexVisits lowers that limit on a large graph, because each state costs a pass over the vertices.
	maxVerifiedVertexVisits = 50 * maxVerifiedStates
)

// VerifyOptions tune [Verify]. A MaxStates of 0 means maxVerifiedStates, or fewer on a large graph.
type VerifyOptions struct {
	ctmc.Options
	Coords state.Coords // in which details give points
	Names  []string     // by vertex, for a graph without coordinates; nil means the indexes
	Seed   uint64       // of the numberings that [ClaimAnonymity] samples

	// ComparisonCount is the number of leading models that serve only as a comparison. The limit on
	// checked states also applies to their exact solution, which otherwise has the limits of package solve.
	ComparisonCount int
}

// A checkJob decides the claims that share one computation.
type checkJob struct {
	claims []ClaimID
	run    func(c *checker, ctx context.Context) error

	isGraphOnly, isAlwaysRun bool
	// usesPlanner marks a job in which package solve monitors each engine itself, so that it can try another.
	usesPlanner bool
}

var checkJobs = []checkJob{
	{claims: []ClaimID{claimHoles, claimCrossings}, run: (*checker).checkCycleClaims, isGraphOnly: true},
	{claims: []ClaimID{ClaimConstructible}, run: (*checker).checkConstruction, isGraphOnly: true},
	{
		// This job also decides ClaimTermination, with a witness, if it is within the limits.
		claims: []ClaimID{ClaimClosure, claimSpanningTree, claimUniqueTree, claimLeaves, claimSubtrees},
		run:    (*checker).checkReachableStates, isAlwaysRun: true,
	},
	{
		claims: []ClaimID{claimForwardEquations, claimStateProbability, claimSojournTime},
		run:    (*checker).checkStateFormulas,
	},
	{claims: []ClaimID{ClaimTermination, ClaimUniformity}, run: (*checker).checkExactResult, usesPlanner: true},
	{claims: []ClaimID{claimDuration, claimElectedByTime}, run: (*checker).checkDistributions, usesPlanner: true},
	{claims: []ClaimID{ClaimConnectivity}, run: (*checker).checkConnectivity},
	{claims: []ClaimID{ClaimAnonymity}, run: (*checker).checkAnonymity, usesPlanner: true},
}

// Verify checks the claims on each model, and returns the results by model. A script gets the few claims that
// apply to scripts, and any other rule set gets the paper's and the closed forms. A claim is skipped if the model
// lacks its premise or if its check exceeds a limit; the others are still checked.
// Consecutive models on one graph share the checks of that graph alone.
func Verify(ctx context.Context, models []ctmc.Model, options VerifyOptions) ([][]ClaimResult, error) {
	results := make([][]ClaimResult, len(models))
	var previous *checker
	for i, model := range models {
		c, err := newChecker(model, options)
		if err != nil {
			return nil, err
		}
		c.isComparison = i < options.ComparisonCount
		for j, job := range checkJobs {
			if job.isGraphOnly && c.sharesGraphClaims(previous) {
				for _, id := range job.claims {
					c.verdicts[id] = previous.verdicts[id]
				}
			}
			if err := c.runJob(ctx, job); err != nil {
				return nil, err
			}
			work.ReportProgress(options.Progress, int64(i*len(checkJobs)+j+1), int64(len(models)*len(checkJobs)))
		}
		for _, claim := range claims {
			if !claim.isListed(c.isScript) {
				continue
			}
			result := ClaimResult{
				Claim: claim.id, Source: claim.source, Statement: claim.statement, Verdict: c.verdicts[claim.id],
				IsComparison: c.isScript && claim.source == ClosedForm,
			}
			if c.isChordal && claim.chordalStatement != "" {
				result.Statement = claim.chordalStatement
			}
			results[i] = append(results[i], result)
		}
		previous = c
	}
	return results, nil
}

// A checker holds one model, and the verdicts that have been reached on it.
type checker struct {
	model    ctmc.Model
	election *ctmc.Election
	options  VerifyOptions
	verdicts map[ClaimID]Verdict

	tgg      *state.Graph        // nil for another class of graph
	gridTree *state.SpanningTree // nil unless the rules are a *state.RuleSet
	tree     *graph.Tree         // to which the claims refer, or nil

	distributions *solve.TransientResult // from the formulas of the states, once those are checked

	isComparison      bool
	areMomentsChecked bool
	isScript          bool
	isChordal         bool // the rule set is "chordal"
}

func (c *checker) sharesGraphClaims(previous *checker) bool {
	return previous != nil && c.tgg == previous.tgg && c.isScript == previous.isScript
}

func newChecker(model ctmc.Model, options VerifyOptions) (*checker, error) {
	if len(model.History) > 0 {
		return nil, errors.New("the claims are about a whole election, but the model has a History")
	}
	election, err := model.Compile()
	if err != nil {
		return nil, err
	}
	if options.Names != nil && len(options.Names) != model.Graph.Len() {
		return nil, fmt.Errorf("VerifyOptions has %d names for %d vertices", len(options.Names), model.Graph.Len())
	}
	options.Progress = nil // Verify reports progress by job
	c := &checker{
		model: model, election: election, options: options, verdicts: map[ClaimID]Verdict{}, tree: election.Tree,
	}
	c.isChordal = model.Rules == chordal.UniformRules()
	c.isScript = findScript(model.Rules) != ""
	c.tgg, _ = model.Graph.(*state.Graph)
	if rules, ok := model.ResolveRules().(*state.RuleSet); ok {
		c.gridTree = new(rules.Lemma().Tree)
	}
	if c.tree == nil && c.gridTree != nil {
		c.tree, err = c.gridTree.Build(c.tgg)
		if err != nil {
			return nil, err
		}
	}
	for _, claim := range claims {
		if reason := c.explainUnmetPremise(claim.premises); reason != "" || !claim.isListed(c.isScript) {
			c.verdicts[claim.id] = Verdict{Status: Skipped, Detail: reason}
		}
	}
	return c, nil
}

func (c *checker) explainUnmetPremise(premises premise) string {
	hasClosedForms := c.isChordal || c.isScript // a script is compared with those of leaf removal
	switch {
	case premises&needsTGG != 0 && c.tgg == nil:
		return "the claim is about triangular grid graphs"
	case premises&needsReceivers != 0 && !c.election.TransfersWeights():
		return "the rules name no receiver, so no edge carries a weight"
	case (premises&needsTree != 0 || premises&needsClosedForms != 0 && !hasClosedForms) && c.tree == nil:
		return "the rules define no spanning tree"
	case premises&needsUnitWeights != 0 && !c.election.HasUnitWeights():
		return "the claim assumes that every initial weight is 1"
	}
	return ""
}

// runJob skips the undecided claims of a job that exceeds a limit. Each job has its
// own monitor, so its memory limit does not cancel the next job.
func (c *checker) runJob(ctx context.Context, job checkJob) error {
	if !slices.ContainsFunc(job.claims, c.isUndecided) && !job.isAlwaysRun {
		return nil
	}
	jobCtx := ctx
	if !job.usesPlanner {
		var stopMonitor context.CancelFunc
		jobCtx, stopMonitor = work.StartMonitor(ctx, c.options.Monitor)
		defer stopMonitor()
	}
	err := job.run(c, jobCtx)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	limitErr, ok := errors.AsType[*graph.LimitError](err)
	if !ok {
		return err
	}
	for _, id := range job.claims {
		c.decideClaim(id, func() Verdict { return Verdict{Status: Skipped, Detail: limitErr.Error()} })
	}
	return nil
}

func (c *checker) isUndecided(id ClaimID) bool {
	_, isDecided := c.verdicts[id]
	return !isDecided
}

// decideClaim records the result of check, unless the claim already has a verdict.
func (c *checker) decideClaim(id ClaimID, check func() Verdict) {
	if c.isUndecided(id) {
		c.verdicts[id] = check()
	}
}

// chooseEnumerationOptions returns the options of a job that visits every state, at
// costFactor times the cost of a pass over its vertices.
func (c *checker) chooseEnumerationOptions(costFactor int64) ctmc.Options {
	return limitVerifiedStates(c.options.Options, c.model.Graph, costFactor)
}

func limitVerifiedStates(options ctmc.Options, g graph.Graph, costFactor int64) ctmc.Options {
	if options.MaxStates <= 0 {
		maxStates := min(maxVerifiedStates, maxVerifiedVertexVisits/int64(g.Len()))
		options.MaxStates = max(1, maxStates/costFactor)
	}
	return options
}

// input returns the graph with the user's names and coordinates.
func (c *checker) input() graphio.Input {
	return graphio.Input{Graph: c.model.Graph, Coords: c.options.Coords, Names: c.options.Names}
}

func (c *checker) formatVertex(v int) string { return c.input().Label(v) }

// formatVertices lists the first few vertices.
func (c *checker) formatVertices(vertices []int) string {
	const maxListedCount = 20
	var labels []string
	for _, v := range vertices[:min(len(vertices), maxListedCount)] {
		labels = append(labels, c.formatVertex(v))
	}
	if len(vertices) > maxListedCount {
		labels = append(labels, "...")
	}
	return strings.Join(labels, ", ")
}

func (c *checker) formatEdge(u, v int) string { return c.formatVertex(u) + "-" + c.formatVertex(v) }
