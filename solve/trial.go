package solve

import (
	"slices"

	"tggsolve/ctmc"
	"tggsolve/internal/enumerator"
	"tggsolve/state/graph"
)

// addTrial lets the states engine compete with the blocks of a chordal graph, although its cost is
// unknown. It runs first, and may take as many operations as the blocks are estimated to need.
// The trial is omitted if the lower bound on the states already shows that it would take more.
func (p *problem) addTrial[R any](plans []plan[R]) []plan[R] {
	const minTrialWork, operationsPerState = 2e8, 200
	trial, blocks := plans[0], plans[len(plans)-1]
	if p.hasSize || trial.engine != States || blocks.engine != Tree || blocks.limitErr != nil {
		return plans
	}
	trial.operations = p.estimateTrialStates() * operationsPerState
	trial.maxWork = min(trial.maxWork, max(minTrialWork, blocks.operations))
	if trial.operations > trial.maxWork {
		return plans
	}
	return slices.Insert(plans, 0, trial)
}

// estimateTrialStates returns about the least number of states that the chain can have. After a history,
// it is the lower bound for an election that starts on the graph of the survivors.
func (p *problem) estimateTrialStates() float64 {
	election := p.election
	if len(election.History) > 0 {
		if restarted, err := restartOnSurvivors(election, p.rules); err == nil {
			election = restarted
		}
	}
	lowerBound, _ := enumerator.ComputeStateLowerBound(election)
	stateCount, _ := lowerBound.Float64()
	return stateCount
}

func restartOnSurvivors(election *ctmc.Election, rules graph.RuleSet) (*ctmc.Election, error) {
	g, _, err := election.InduceSurvivors(election.Graph.AppendNeighbors)
	if err != nil {
		return nil, err
	}
	return ctmc.Model{Graph: g, Rules: rules}.Compile()
}
