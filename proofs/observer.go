package proofs

import "tggsolve/state/graph"

// observedRules are a rule set that calls observe at each move. The view then has the move's labels,
// and still has the vertex v that the move removes. Several goroutines may call observe at once.
type observedRules struct {
	graph.RuleSet
	observe func(s *graph.View, v int)
}

func (r observedRules) Compile(g graph.Graph) (graph.Program, error) {
	program, err := r.RuleSet.Compile(g)
	newRule := program.NewRule
	program.NewRule = func() graph.Rule { return observedRule{Rule: newRule(), observe: r.observe} }
	return program, err
}

type observedRule struct {
	graph.Rule
	observe func(s *graph.View, v int)
}

func (r observedRule) Apply(s *graph.View, v, choice int) error {
	err := r.Rule.Apply(s, v, choice)
	if err == nil {
		r.observe(s, v)
	}
	return err
}
