package result

import (
	"fmt"
	"slices"
	"strings"

	"tggsolve/cmd/internal/job"
	"tggsolve/cmd/tggsolve/internal/figure"
	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/ctmc"
	"tggsolve/internal/numeral"
)

// BuildChainFigure returns the state diagram.
func BuildChainFigure(j job.Job, election *ctmc.Election, nodes []figure.Node, isHorizontal bool) figure.Chain {
	return figure.Chain{
		Titles: newFigureTitles(j, "The Markov chain"),
		Input:  j.Input, Nodes: nodes, LabelName: nameLabels(election), IsHorizontal: isHorizontal,
	}
}

// BuildChainReport returns the state diagram as text, with a paragraph for each layer.
func BuildChainReport(j job.Job, election *ctmc.Election, nodes []figure.Node) report.Report {
	layers := make([]report.Picture, j.Graph.Len())
	for i, node := range nodes {
		var labels, survivors []string
		for _, v := range j.Order() {
			if node.State[v].IsAlive {
				labels = append(labels, node.State[v].Label)
				survivors = append(survivors, j.Label(v))
			} else {
				labels = append(labels, "-")
			}
		}
		line := fmt.Sprintf("s%-3d [%s] %s", i+1, strings.Join(labels, " "), describeChainNode(node, survivors))
		layers[len(labels)-len(survivors)] = append(layers[len(labels)-len(survivors)], line)
	}
	note := newStateNote(j, election, "An arrow leads to the next states, each with its rate.")
	sections := []report.Section{summarize(j), note}
	for _, layer := range slices.DeleteFunc(layers, func(layer report.Picture) bool { return layer == nil }) {
		sections = append(sections, layer)
	}
	return report.Report{Sections: sections}
}

// describeChainNode lists the transitions of a state or, if it is absorbing, its result.
func describeChainNode(node figure.Node, survivors []string) string {
	if node.Outgoing != nil {
		var arcs []string
		for _, arc := range node.Outgoing {
			arcs = append(arcs, fmt.Sprintf("s%d (%s)", arc.Target+1, arc.Rate))
		}
		return "-> " + strings.Join(arcs, ", ")
	}
	outcome := "no leader"
	if len(survivors) == 1 {
		outcome = "elects " + survivors[0]
	}
	return outcome + ", with probability " + numeral.FormatBrief(node.VisitProbability)
}
