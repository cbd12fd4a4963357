package command

import (
	"context"
	"math"
	"math/big"
	"slices"
	"strings"

	"tggsolve/cmd/tggsolve/internal/figure"
	"tggsolve/ctmc"
	"tggsolve/solve"
	"tggsolve/state/graphio"
)

// plotAgainstSize draws a curve for each family of graphs under each variant. The jobs of one graph are consecutive.
func (r *plotCommand) plotAgainstSize(ctx context.Context, jobs []job, variantCount int, columns []columnSpec) error {
	type familyKey struct {
		name, rulesName string
		variantIndex    int
	}
	var keys []familyKey
	var representatives []job
	familyIndexes := make([]int, len(jobs))
	for i, j := range jobs {
		j.Name = nameFamily(j.Name)
		key := familyKey{name: j.Name, rulesName: j.model.Rules.GetName(), variantIndex: i % variantCount}
		if !slices.Contains(keys, key) {
			keys = append(keys, key)
			representatives = append(representatives, j)
		}
		familyIndexes[i] = slices.Index(keys, key)
	}
	if err := figure.CheckSolutionCount(len(keys)); err != nil {
		return err
	}
	names, description := nameJobs(representatives, true)
	plot := figure.SizePlot{Titles: newPlotTitles("The election against the number of vertices", description)}
	for _, name := range names {
		plot.Families = append(plot.Families, figure.Family{Name: name})
	}
	for _, column := range columns {
		plot.AxisTitles = append(plot.AxisTitles, column.axisTitle)
	}
	options := r.solveOptions()
	options.DecimalDigits = figure.LabelDigits
	options.SkipMoments = !needsMoments(columns)
	for i, j := range jobs {
		result, err := solve.Exact(ctx, j.model, options)
		if err == nil && result.States == nil && needsCounts(columns) {
			result.Size, err = ctmc.CountStates(ctx, j.model, options.Options)
		}
		if err != nil {
			return addLimitHint(j.locateError(err), r.suggestTreeEngine(j.model))
		}
		values := figure.GraphValues{VertexCount: j.Graph.Len()}
		for _, column := range columns {
			values.Values = append(values.Values, column.computeCoordinate(result))
		}
		family := &plot.Families[familyIndexes[i]]
		family.Graphs = append(family.Graphs, values)
	}
	return r.writeFigure(ctx, plot, exitSuccess)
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
func (c columnSpec) computeCoordinate(result *solve.Result) float64 {
	if c.count == nil {
		value, _ := c.value(result).Float64()
		return value
	}
	var mantissa big.Float
	exponent := new(big.Float).SetInt(c.count(result)).MantExp(&mantissa)
	fraction, _ := mantissa.Float64()
	return max(0, math.Log10(fraction)+float64(exponent)*math.Log10(2))
}
