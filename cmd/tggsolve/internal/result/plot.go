package result

import (
	"math"
	"math/big"
	"slices"
	"strings"

	"tggsolve/cmd/internal/job"
	"tggsolve/cmd/tggsolve/internal/figure"
	"tggsolve/solve"
	"tggsolve/state/graphio"
)

// BuildCurves returns a plot against time. It takes the snapshots of each job.
func BuildCurves(jobs []job.Job, snapshots [][]solve.Snapshot, quantities []figure.Quantity) figure.Curves {
	names, description := job.BuildLegend(jobs, true)
	curves := figure.Curves{Quantities: quantities, Titles: newPlotTitles("The election over time", description)}
	for i, j := range jobs {
		curves.Solutions = append(curves.Solutions,
			figure.TransientSolution{Name: names[i], Input: j.Input, Points: snapshots[i]})
	}
	return curves
}

// A SizePlot has a curve for each family of graphs under each variant.
type SizePlot struct {
	Figure        figure.SizePlot
	columns       []Column
	familyIndexes []int // by job
}

// NewSizePlot returns a plot without points. The jobs of one graph are consecutive.
func NewSizePlot(jobs []job.Job, variantCount int, columns []Column) (*SizePlot, error) {
	type familyKey struct {
		name, rulesName string
		variantIndex    int
	}
	var keys []familyKey
	var representatives []job.Job
	p := &SizePlot{columns: columns}
	for i, j := range jobs {
		j.Name = nameFamily(j.Name)
		key := familyKey{name: j.Name, rulesName: j.RulesName(), variantIndex: i % variantCount}
		if !slices.Contains(keys, key) {
			keys = append(keys, key)
			representatives = append(representatives, j)
		}
		p.familyIndexes = append(p.familyIndexes, slices.Index(keys, key))
	}
	names, description := job.BuildLegend(representatives, true)
	p.Figure.Titles = newPlotTitles("The election against the number of vertices", description)
	for _, name := range names {
		p.Figure.Families = append(p.Figure.Families, figure.Family{Name: name})
	}
	for _, column := range columns {
		p.Figure.AxisTitles = append(p.Figure.AxisTitles, column.axisTitle)
	}
	return p, figure.CheckSolutionCount(len(keys))
}

// AddSolution adds the point of the job that has this index.
func (p *SizePlot) AddSolution(jobIndex int, solution *solve.Result) {
	values := figure.GraphValues{VertexCount: len(solution.Probabilities)}
	for _, column := range p.columns {
		values.Values = append(values.Values, column.computeCoordinate(solution))
	}
	family := &p.Figure.Families[p.familyIndexes[jobIndex]]
	family.Graphs = append(family.Graphs, values)
}

func newPlotTitles(subject, description string) figure.Titles {
	if description != "" {
		subject += " (" + description + ")"
	}
	return figure.Titles{Caption: subject + ".", Description: description}
}

// nameFamily returns the kind of a shape, such as "triangle". All files form one family.
func nameFamily(graphName string) string {
	if !graphio.IsShape(graphName) {
		return "files"
	}
	kind, _, _ := strings.Cut(graphName, ":")
	return kind
}

// computeCoordinate returns the value to plot. Of a count, which grows exponentially, that is its decimal logarithm.
func (c Column) computeCoordinate(result *solve.Result) float64 {
	if c.count == nil {
		value, _ := c.value(result).Float64()
		return value
	}
	var mantissa big.Float
	exponent := new(big.Float).SetInt(c.count(result)).MantExp(&mantissa)
	fraction, _ := mantissa.Float64()
	return max(0, math.Log10(fraction)+float64(exponent)*math.Log10(2))
}
