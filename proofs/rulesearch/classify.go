package rulesearch

import (
	"cmp"
	"fmt"
	"slices"

	"tggsolve/state"
	"tggsolve/state/graph"
)

// orbitNames names the orbit of each tree family, after its built-in rule set if it has one.
var orbitNames = map[state.TreeFamily]string{
	state.StandardFamily: "completed", state.Radius1Family: "radius1", state.ThirdFamily: "third",
}

// classifyTables groups complete tables by symmetry, and checks the local lemma for each.
func (s *searcher) classifyTables(tables []table) ([]UniformTable, error) {
	var uniformTables []UniformTable
	orbitByImage := map[string]string{}
	for i, t := range tables {
		rules, err := state.NewRuleSet(fmt.Sprint("unproved-", i+1), s.domain.mergeRules(t))
		if err != nil {
			return nil, err
		}
		orbitName := rules.GetName()
		analysis := rules.Lemma()
		if analysis.IsLeafRemoval() {
			orbitName = orbitNames[analysis.Tree.Family()]
			rules = rules.WithName(formatTableName(orbitName, analysis.Tree.Symmetry()))
		}
		if orbitByImage[string(t)] == "" {
			for symmetry := range state.SymmetryCount {
				orbitByImage[string(s.domain.transformTable(t, symmetry))] = orbitName
			}
		}
		uniformTables = append(uniformTables, UniformTable{
			Rules:    rules,
			Orbit:    orbitByImage[string(t)],
			IsProved: analysis.IsLeafRemoval() && s.rate == graph.WeightRate,
		})
	}
	slices.SortStableFunc(uniformTables, func(a, b UniformTable) int {
		return cmp.Or(
			cmp.Compare(a.Orbit, b.Orbit),
			cmp.Compare(a.Rules.Lemma().Tree.Symmetry(), b.Rules.Lemma().Tree.Symmetry()),
		)
	})
	return uniformTables, nil
}

// formatTableName returns a name that is also a file name, such as "third-reflected-120".
func formatTableName(orbitName string, symmetry state.Symmetry) string {
	name := orbitName
	if symmetry.IsReflection() {
		name += "-reflected"
	}
	if symmetry.Degrees() != 0 {
		name += fmt.Sprint("-", symmetry.Degrees())
	}
	return name
}

// groupOrientations returns the distinct orientations of each graph, once for each orbit.
func groupOrientations(graphs []*state.Graph) (groups [][]*state.Graph, err error) {
	isListed := map[string]bool{}
	for _, g := range graphs {
		var group []*state.Graph
		for symmetry := range state.SymmetryCount {
			points := transformPoints(g.Points(), symmetry)
			key := fmt.Sprint(points)
			if isListed[key] {
				continue
			}
			isListed[key] = true
			image, err := state.NewGraph(points)
			if err != nil {
				return nil, err
			}
			group = append(group, image)
		}
		if group != nil {
			groups = append(groups, group)
		}
	}
	return groups, nil
}
