package command

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/proofs/simulate"
	"tggsolve/solve"
)

// The keys of the columns that get special treatment.
const (
	graphKey       = "graph"
	totalWeightKey = "total_weight"
	rulesKey       = "rules"
	verdictKey     = "verdict"
	engineKey      = "engine"
)

// A columnSpec defines a column. It describes the graph if getGraphCell is set,
// and otherwise the outcome under one variant.
type columnSpec struct {
	key          string
	kind         report.ColumnKind
	isOptional   bool // not among the default columns
	omissionRank int  // see [report.Column]

	newGraphCell func(job) report.Cell
	newExactCell func(*solve.Result, numberPrecision) report.Cell
	estimate     func(*simulate.Sample) simulate.Estimate
}

var allColumns = []columnSpec{
	{key: graphKey, newGraphCell: func(j job) report.Cell { return report.NewTextCell(j.Name) }},
	{
		key: "vertices", kind: report.NumberColumn,
		newGraphCell: func(j job) report.Cell { return report.NewIntCell(j.Graph.Len()) },
	},
	{
		key: "edges", kind: report.NumberColumn, omissionRank: 6,
		newGraphCell: func(j job) report.Cell { return report.NewIntCell(j.Graph.CountEdges()) },
	},
	{
		key: "states", kind: report.NumberColumn, omissionRank: 4,
		newExactCell: func(r *solve.Result, _ numberPrecision) report.Cell { return report.NewCountCell(r.States) },
	},
	{
		key: "transitions", kind: report.NumberColumn, omissionRank: 7,
		newExactCell: func(r *solve.Result, _ numberPrecision) report.Cell { return report.NewCountCell(r.Transitions) },
	},
	{
		key: "least", kind: report.FractionColumn,
		newExactCell: func(r *solve.Result, p numberPrecision) report.Cell { return p.newCell(pickFirst(r.Range())) },
		estimate:     func(s *simulate.Sample) simulate.Estimate { return pickFirst(s.EstimateRange()) },
	},
	{
		key: "greatest", kind: report.FractionColumn,
		newExactCell: func(r *solve.Result, p numberPrecision) report.Cell { return p.newCell(pickSecond(r.Range())) },
		estimate:     func(s *simulate.Sample) simulate.Estimate { return pickSecond(s.EstimateRange()) },
	},
	{
		key: "deviation", kind: report.FractionColumn, omissionRank: 2,
		newExactCell: func(r *solve.Result, p numberPrecision) report.Cell { return p.newCell(r.ComputeDeviation()) },
		estimate:     (*simulate.Sample).EstimateDeviation,
	},
	{key: verdictKey, omissionRank: 1, newExactCell: newVerdictCell},
	{
		key: "mean", kind: report.FractionColumn, omissionRank: 3,
		newExactCell: func(r *solve.Result, p numberPrecision) report.Cell { return p.newMomentCell(r, r.Mean) },
		estimate:     (*simulate.Sample).EstimateMeanDuration,
	},
	{
		key: "variance", kind: report.FractionColumn, omissionRank: 5,
		newExactCell: func(r *solve.Result, p numberPrecision) report.Cell { return p.newMomentCell(r, r.Variance) },
	},
	{
		key: "no_leader", kind: report.FractionColumn, isOptional: true,
		newExactCell: func(r *solve.Result, p numberPrecision) report.Cell { return p.newCell(r.NoLeader) },
		estimate:     func(s *simulate.Sample) simulate.Estimate { return s.EstimateProbability(s.NoLeader) },
	},
	{
		key: engineKey, isOptional: true,
		newExactCell: func(r *solve.Result, _ numberPrecision) report.Cell {
			return report.NewTextCell(r.Engine.String())
		},
	},
	{key: totalWeightKey, kind: report.NumberColumn, isOptional: true, newGraphCell: newTotalWeightCell},
	{key: rulesKey, isOptional: true},
}

func pickFirst[T *big.Rat | simulate.Estimate](first, _ T) T   { return first }
func pickSecond[T *big.Rat | simulate.Estimate](_, second T) T { return second }

func newVerdictCell(result *solve.Result, _ numberPrecision) report.Cell {
	if result.Uniform() {
		return report.NewTextCell("uniform")
	}
	return report.NewTextCell("not uniform")
}

func newTotalWeightCell(j job) report.Cell {
	return report.NewIntCell(cmp.Or(j.sumWeights(), int64(j.Graph.Len())))
}

func listColumnKeys() (keys []string) {
	for _, column := range allColumns {
		keys = append(keys, column.key)
	}
	return keys
}

func findColumn(columns []columnSpec, key string) (columnSpec, bool) {
	i := slices.IndexFunc(columns, func(column columnSpec) bool { return strings.EqualFold(column.key, key) })
	if i < 0 {
		return columnSpec{}, false
	}
	return columns[i], true
}

// selectColumns returns the default columns, or if isChosen those of keys, which LaTeX never omits.
func selectColumns(keys []string, isChosen bool) ([]columnSpec, error) {
	if !isChosen {
		isOptional := func(column columnSpec) bool { return column.isOptional }
		return slices.DeleteFunc(slices.Clone(allColumns), isOptional), nil
	}
	var columns []columnSpec
	for _, key := range keys {
		column, ok := findColumn(allColumns, strings.TrimSpace(key))
		if !ok {
			return nil, fmt.Errorf("there is no column %q: use %s", key, strings.Join(listColumnKeys(), ", "))
		}
		column.omissionRank = 0
		if _, isRepeated := findColumn(columns, column.key); !isRepeated {
			columns = append(columns, column)
		}
	}
	if columns == nil {
		return nil, errors.New("--columns names no column")
	}
	return columns, nil
}
