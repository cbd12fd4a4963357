package result

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"tggsolve/cmd/internal/job"
	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/proofs/simulate"
	"tggsolve/solve"
)

// The keys of the columns that get special treatment.
const (
	graphKey       = "graph"
	totalWeightKey = "total_weight"
	rulesKey       = "rules"
	varianceKey    = "variance"
	verdictKey     = "verdict"
	deviationKey   = "deviation"
	engineKey      = "engine"
)

// A Column defines a column of a [Table]. It describes the graph if newGraphCell is set,
// and otherwise the outcome under one variant.
type Column struct {
	key          string
	kind         report.ColumnKind
	isOptional   bool // not among the default columns
	omissionRank int  // see [report.Column]
	isMoment     bool
	axisTitle    string // empty unless plot can draw the column

	newGraphCell func(job.Job) report.Cell
	// At most one of count, value and text is set.
	count    func(*solve.Result) *big.Int
	value    func(*solve.Result) *big.Rat
	text     func(*solve.Result) string
	estimate func(*simulate.Sample) simulate.Estimate
}

func (c Column) String() string { return c.key }

func (c Column) needsResult() bool { return c.count != nil || c.value != nil || c.text != nil }

func (c Column) newResultCell(result *solve.Result, precision Precision) report.Cell {
	switch {
	case c.count != nil:
		return report.NewCountCell(c.count(result))
	case c.text != nil:
		return report.NewTextCell(c.text(result))
	case c.isMoment:
		return precision.newMomentCell(result, c.value(result))
	}
	return precision.newCell(c.value(result))
}

// NeedsSolution reports whether some column depends on more than the graph and the rule set.
func NeedsSolution(columns []Column) bool { return slices.ContainsFunc(columns, Column.needsResult) }

// NeedsCounts reports whether some column counts states or transitions.
func NeedsCounts(columns []Column) bool {
	return slices.ContainsFunc(columns, func(c Column) bool { return c.count != nil })
}

// NeedsMoments reports whether some column is the mean or the variance.
func NeedsMoments(columns []Column) bool {
	return slices.ContainsFunc(columns, func(c Column) bool { return c.isMoment })
}

// NeedsVariance reports whether some column is the variance.
func NeedsVariance(columns []Column) bool {
	return slices.ContainsFunc(columns, func(c Column) bool { return c.key == varianceKey })
}

var allColumns = []Column{
	{key: graphKey, newGraphCell: func(j job.Job) report.Cell { return report.NewTextCell(j.Name) }},
	{
		key: "vertices", kind: report.NumberColumn,
		newGraphCell: func(j job.Job) report.Cell { return report.NewIntCell(j.Graph.Len()) },
	},
	{
		key: "edges", kind: report.NumberColumn, omissionRank: 6,
		newGraphCell: func(j job.Job) report.Cell { return report.NewIntCell(j.Graph.CountEdges()) },
	},
	{
		key: "states", kind: report.NumberColumn, omissionRank: 4, axisTitle: "log10 of the states",
		count: func(r *solve.Result) *big.Int { return r.States },
	},
	{
		key: "transitions", kind: report.NumberColumn, omissionRank: 7, axisTitle: "log10 of the transitions",
		count: func(r *solve.Result) *big.Int { return r.Transitions },
	},
	{
		key: "least", kind: report.FractionColumn, axisTitle: "least probability",
		value:    func(r *solve.Result) *big.Rat { return pickFirst(r.Range()) },
		estimate: func(s *simulate.Sample) simulate.Estimate { return pickFirst(s.EstimateRange()) },
	},
	{
		key: "greatest", kind: report.FractionColumn, axisTitle: "greatest probability",
		value:    func(r *solve.Result) *big.Rat { return pickSecond(r.Range()) },
		estimate: func(s *simulate.Sample) simulate.Estimate { return pickSecond(s.EstimateRange()) },
	},
	{
		key: deviationKey, kind: report.FractionColumn, omissionRank: 2, axisTitle: "deviation from $1/n$",
		value: (*solve.Result).ComputeDeviation, estimate: (*simulate.Sample).EstimateDeviation,
	},
	{key: verdictKey, text: formatVerdict},
	{
		key: "mean", kind: report.FractionColumn, omissionRank: 3, isMoment: true, axisTitle: "mean duration",
		value: func(r *solve.Result) *big.Rat { return r.Mean }, estimate: (*simulate.Sample).EstimateMeanDuration,
	},
	{
		key: varianceKey, kind: report.FractionColumn, omissionRank: 5, isMoment: true, axisTitle: "variance",
		value: func(r *solve.Result) *big.Rat { return r.Variance },
	},
	{
		key: "no_leader", kind: report.FractionColumn, isOptional: true, axisTitle: "no leader",
		value:    func(r *solve.Result) *big.Rat { return r.NoLeader },
		estimate: func(s *simulate.Sample) simulate.Estimate { return s.EstimateProbability(s.NoLeader) },
	},
	{key: engineKey, isOptional: true, text: func(r *solve.Result) string { return r.Engine.String() }},
	{key: totalWeightKey, kind: report.NumberColumn, isOptional: true, newGraphCell: newTotalWeightCell},
	{key: rulesKey, isOptional: true},
}

func pickFirst[T *big.Rat | simulate.Estimate](first, _ T) T   { return first }
func pickSecond[T *big.Rat | simulate.Estimate](_, second T) T { return second }

func formatVerdict(result *solve.Result) string {
	if result.Uniform() {
		return "uniform"
	}
	return "not uniform"
}

func newTotalWeightCell(j job.Job) report.Cell {
	return report.NewIntCell(cmp.Or(j.SumWeights(), int64(j.Graph.Len())))
}

// ListPlottedColumns returns the columns that a plot can show.
func ListPlottedColumns() (columns []*Column) {
	for i, column := range allColumns {
		if column.axisTitle != "" {
			columns = append(columns, &allColumns[i])
		}
	}
	return columns
}

// GetDeviationColumn returns the column of the largest distance of a probability from 1/n.
func GetDeviationColumn() Column {
	column, _ := findColumn(allColumns, deviationKey)
	return column
}

// ListColumnKeys returns the key of every column.
func ListColumnKeys() (keys []string) {
	for _, column := range allColumns {
		keys = append(keys, column.key)
	}
	return keys
}

func findColumn(columns []Column, key string) (Column, bool) {
	i := slices.IndexFunc(columns, func(column Column) bool { return strings.EqualFold(column.key, key) })
	if i < 0 {
		return Column{}, false
	}
	return columns[i], true
}

// SelectColumns returns the default columns, or if isChosen those of keys, which are never omitted.
func SelectColumns(keys []string, isChosen bool) ([]Column, error) {
	if !isChosen {
		isOptional := func(column Column) bool { return column.isOptional }
		return slices.DeleteFunc(slices.Clone(allColumns), isOptional), nil
	}
	var columns []Column
	for _, key := range keys {
		column, ok := findColumn(allColumns, strings.TrimSpace(key))
		if !ok {
			return nil, fmt.Errorf("there is no column %q: use %s", key, strings.Join(ListColumnKeys(), ", "))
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
