package testkit

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"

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
func LoadCases(kind string) []Case {
	files := Must(fs.Sub(testdata, "testdata"))
	if dir := os.Getenv("TGGSOLVE_VECTORS"); dir != "" {
		files = os.DirFS(dir)
	}
	var file struct{ Cases []Case }
	Must(&file, json.Unmarshal(Must(fs.ReadFile(files, kind+".json")), &file))
	if len(file.Cases) == 0 { // a loop over them would assert nothing
		panic("no cases in " + kind + ".json")
	}
	return file.Cases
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
