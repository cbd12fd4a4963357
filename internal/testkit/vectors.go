package testkit

import (
	"cmp"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"tggsolve/ctmc"
	"tggsolve/state"
	"tggsolve/state/graph"
)

//go:embed testdata
var testdata embed.FS

// A Case is a model with reference values, which follow the order of Points.
type Case struct {
	Name, Rules, Rate string
	Points            [][2]int
	Edges             [][2][2]int

	States, Transitions json.Number
	Probabilities       []string
	Mean, Variance      string

	T, Finished string
	Elected     []string
}

// LoadCases reads "exact", "transient" or "tree", from the directory named by
// TGGSOLVE_VECTORS if that is set.
func LoadCases(kind string) []Case { return loadCases[Case](kind) }

func loadCases[T any](kind string) []T {
	files := Must(fs.Sub(testdata, "testdata"))
	if dir := os.Getenv("TGGSOLVE_VECTORS"); dir != "" {
		files = os.DirFS(dir)
	}
	var file struct{ Cases []T }
	Must(&file, json.Unmarshal(Must(fs.ReadFile(files, kind+".json")), &file))
	if len(file.Cases) == 0 { // a loop over them would assert nothing
		panic("no cases in " + kind + ".json")
	}
	return file.Cases
}

// A RuleCase has the reference values of a rule that need not transfer weights. Its graph
// has numbered vertices, unless it has points.
type RuleCase struct {
	Name, Rules, Rate, Variant string
	Vertices                   int
	Edges, Points              [][2]int

	Probabilities  []string
	NoLeader       string `json:"no_leader"`
	Mean, Variance string
}

// LoadRuleCases is LoadCases for "chordal" or "scripts".
func LoadRuleCases(kind string) []RuleCase { return loadCases[RuleCase](kind) }

func (c RuleCase) String() string {
	return fmt.Sprint(c.Name, " ", c.Rules, " ", c.Rate, " ", c.Variant)
}

// BuildGraph returns the case's graph.
func (c RuleCase) BuildGraph() graph.Graph {
	if c.Points == nil {
		return Must(graph.NewAdjacency(c.Vertices, c.Edges))
	}
	return Case{Points: c.Points, Rules: c.Rules}.BuildModel().Graph
}

// ListExpected returns the probabilities, the probability of no leader, the mean and the variance.
func (c RuleCase) ListExpected() []string {
	return slices.Concat(c.Probabilities, []string{cmp.Or(c.NoLeader, "0"), c.Mean, c.Variance})
}

func (c Case) String() string { return fmt.Sprint(c.Name, " ", c.Rules, " ", c.Rate, " ", c.T) }

// BuildModel returns the case's model.
func (c Case) BuildModel() ctmc.Model {
	toPoint := func(p [2]int) state.Point { return state.Point{X: p[0], Y: p[1]} }
	m := ctmc.Model{Rules: state.FindBuiltInRules(c.Rules)}
	if c.Rate == "constant" {
		m.Rate = graph.ConstantRate
	}
	var points []state.Point
	var edges []state.Edge
	for _, p := range c.Points {
		points = append(points, toPoint(p))
	}
	for _, e := range c.Edges {
		edges = append(edges, state.Edge{A: toPoint(e[0]), B: toPoint(e[1])})
	}
	if edges == nil {
		m.Graph = Must(state.NewGraph(points))
	} else {
		m.Graph = Must(state.NewGraphFromEdges(edges))
	}
	return m
}
