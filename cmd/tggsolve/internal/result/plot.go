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

// A ValuePlot draws columns of a table against the number of vertices, or against a parameter.
type ValuePlot struct {
	Figure  figure.ValuePlot
	columns []Column
}

// newValuePlot returns a plot without points. It takes one job for each curve.
func newValuePlot(subject string, curveJobs []job.Job, columns []Column) (*ValuePlot, error) {
	names, description := job.BuildLegend(curveJobs, true)
	p := &ValuePlot{Figure: figure.ValuePlot{Titles: newPlotTitles(subject, description)}, columns: columns}
	for _, name := range names {
		p.Figure.Families = append(p.Figure.Families, figure.Family{Name: name})
	}
	for _, column := range columns {
		p.Figure.AxisTitles = append(p.Figure.AxisTitles, column.axisTitle)
	}
	return p, figure.CheckSolutionCount(len(curveJobs))
}

// NewSizePlot returns a plot without points, with a curve for each family of graphs under each variant.
// It also returns the index of each job's curve. The jobs of one graph are consecutive.
func NewSizePlot(jobs []job.Job, variantCount int, columns []Column) (*ValuePlot, []int, error) {
	type curveKey struct {
		familyName, rulesName string
		variantIndex          int
	}
	var keys []curveKey
	var curveJobs []job.Job
	var curveIndexes []int
	for i, j := range jobs {
		j.Name = nameFamily(j.Name)
		key := curveKey{familyName: j.Name, rulesName: j.RulesName(), variantIndex: i % variantCount}
		if !slices.Contains(keys, key) {
			keys = append(keys, key)
			curveJobs = append(curveJobs, j)
		}
		curveIndexes = append(curveIndexes, slices.Index(keys, key))
	}
	plot, err := newValuePlot("The election against the number of vertices", curveJobs, columns)
	return plot, curveIndexes, err
}

// NewParameterPlot returns a plot without points, with a curve for each job.
func NewParameterPlot(jobs []job.Job, parameterName string, columns []Column) (*ValuePlot, error) {
	curveJobs := slices.Clone(jobs)
	for i, j := range jobs { // the legend must not give a value to the parameter of the axis
		curveJobs[i].Parameters = j.ListOtherParameters(parameterName)
	}
	plot, err := newValuePlot("The election against "+parameterName, curveJobs, columns)
	plot.Figure.ParameterName = parameterName
	return plot, err
}

// AddSolution adds a point at x to one curve.
func (p *ValuePlot) AddSolution(curveIndex int, x float64, solution *solve.Result) {
	model := figure.ModelValues{X: x}
	for _, column := range p.columns {
		model.Values = append(model.Values, column.computeCoordinate(solution))
	}
	family := &p.Figure.Families[curveIndex]
	family.Models = append(family.Models, model)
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
