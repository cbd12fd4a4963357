package rulesearch

import (
	"cmp"
	"fmt"
	"slices"

	"tggsolve/state"
	"tggsolve/state/graph"
)

// classNames names the class of each tree family, after its built-in rule set if it has one.
var classNames = map[state.TreeFamily]string{
	state.StandardFamily: "completed", state.Radius1Family: "radius1", state.ThirdFamily: "third",
}

// classifyTables groups complete tables by symmetry, and checks the local lemma for each.
func (s *searcher) classifyTables(tables []table) ([]Survivor, error) {
	var survivors []Survivor
	classByImage := map[string]string{}
	for i, t := range tables {
		rules, err := state.NewRuleSet(fmt.Sprint("unproved-", i+1), s.domain.mergeRules(t))
		if err != nil {
			return nil, err
		}
		className := rules.GetName()
		analysis := rules.Lemma()
		if analysis.IsLeafRemoval() {
			className = classNames[analysis.Tree.Family()]
			rules = rules.WithName(formatTableName(className, analysis.Tree.Symmetry()))
		}
		if classByImage[string(t)] == "" {
			for symmetry := range state.SymmetryCount {
				classByImage[string(s.domain.transformTable(t, symmetry))] = className
			}
		}
		survivors = append(survivors, Survivor{
			Rules:         rules,
			SymmetryClass: classByImage[string(t)],
			IsProved:      analysis.IsLeafRemoval() && s.rate == graph.WeightRate,
		})
	}
	slices.SortStableFunc(survivors, func(a, b Survivor) int {
		return cmp.Or(
			cmp.Compare(a.SymmetryClass, b.SymmetryClass),
			cmp.Compare(a.Rules.Lemma().Tree.Symmetry(), b.Rules.Lemma().Tree.Symmetry()),
		)
	})
	return survivors, nil
}

// formatTableName returns a name that is also a file name, such as "third-reflected-120".
func formatTableName(className string, symmetry state.Symmetry) string {
	name := className
	if symmetry.IsReflection() {
		name += "-reflected"
	}
	if symmetry.Degrees() != 0 {
		name += fmt.Sprint("-", symmetry.Degrees())
	}
	return name
}

// groupOrientations returns the distinct orientations of each graph, once for each symmetry class.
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
